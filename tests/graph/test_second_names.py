"""A function is called under the names that literals, wrappers and lazy imports give it, and under no namesake's."""

import pytest

from call_graph import check, graph_of

WORK = "export function work() {}\nexport default function Chart() {}\n"

# What `middle` says after it has imported `work`, and a use of it that ends in the call.
PASSED_ON = [
    ("export const alias = work", "import { alias } from './middle'\nalias()"),
    ("export const api = { work }", "import { api } from './middle'\napi.work()"),
    ("export const api = { list: work }", "import { api } from './middle'\napi.list()"),
    ("export const api = Object.freeze({ a: { 'list': work } })", "import { api } from './middle'\napi.a.list()"),
    ("const base = { list: work }\nexport default { ...base }", "import api from './middle'\napi.list()"),
    ("export const api = { list: work }", "import { api } from './middle'\nconst { list: load } = api\nload()"),
    ("module.exports = { list: work }", "const { list } = require('./middle')\nlist()"),
    ("exports.list = work", "require('./middle').list()"),
    ("export function Menu() {}\nMenu.Entry = work", "import { Menu } from './middle'\nx = <Menu.Entry />"),
    ("export const Menu = Object.assign(Root, { Entry: work })", "import { Menu } from './middle'\nx = <Menu.Entry />"),
    ("export const Menu = Object.assign(work, { size: 1 })", "import { Menu } from './middle'\nx = <Menu />"),
    ("export const use = () => ({ go: work })", "import { use } from './middle'\nconst { go = null } = use()\ngo()"),
    ("export function use() { return [1, work] }", "import { use } from './middle'\nconst [, go] = use()\ngo()"),
    (
        "export function use() { return useMemo(() => ({ go: useCallback(work, []) }), []) }",
        "import { use } from './middle'\nuse().go()",
    ),
    ("export default memo(work)", "import Row from './middle'\nx = <Row />"),
    ("export default connect(a, b)(React.forwardRef(work))", "import Row from './middle'\nx = <Row />"),
    ("module.exports = guarded(work)", "const go = require('./middle')\ngo()"),
    ("export const later = debounce(work, 9)", "import { later } from './middle'\nlater()"),
    ("export class A { save = throttle(work) }", "import { A } from './middle'\nnew A().save()"),
    ("export const bound = work.bind(null)", "import { bound } from './middle'\nbound()"),
    ("export default new (class {})()\nexport let go\ngo = work", "import { go } from './middle'\ngo()"),
]
LOADED = [
    ("Chart", "const Late = lazy(() => import('./work'))\nx = <Late />"),
    ("Chart", "const Late = dynamic(() => import('./work'), { ssr: false })\nx = <Late />"),
    ("work", "const Late = React.lazy(() => import('./work').then((m) => ({ default: m.work })))\nx = <Late />"),
    ("work", "const Late = dynamic(() => import('./work').then(m => m.work))\nx = <Late />"),
    ("work", "import('./work').then(({ work: go }) =>\ngo())"),
    ("Chart", "import('./work').then((m) =>\nm.default())"),
    ("work", "x = (await import('./work')).work()"),
    ("Chart", "async function f() { const { default: go } = await import('./work')\ngo() }"),
]


def sure_callers(root, files, path, name):
    graph = graph_of(root, files)
    sites = graph.callers(graph.files.at(path).by_name[name][0])
    return [(site.file.path, site.line) for site in sites if site.is_confident]


@pytest.mark.parametrize("ending", ["jsx", "tsx"])
@pytest.mark.parametrize(("middle", "use"), PASSED_ON)
def test_a_function_that_is_passed_on(tmp_path, middle, use, ending):
    files = {"work.js": WORK, "other.js": WORK, f"use.{ending}": use}
    files[f"middle.{ending}"] = f"import {{ work }} from './work'\n{middle}\n"
    assert sure_callers(tmp_path, files, "work.js", "work") == [(f"use.{ending}", use.count("\n") + 1)]


@pytest.mark.parametrize("ending", ["jsx", "tsx"])
@pytest.mark.parametrize(("name", "use"), LOADED)
def test_a_function_that_is_loaded_late(tmp_path, name, use, ending):
    files = {"work.js": WORK, "other.js": WORK, f"use.{ending}": use}
    assert sure_callers(tmp_path, files, "work.js", name) == [(f"use.{ending}", use.count("\n") + 1)]


PROJECTS = {
    "results": {
        "hooks.ts": """export function useTimer(): { rewind(): void } {
  const rewind = () => {  }
  useEffect(() => { return { rewind: other } })
  return { rewind, stop() {} }
}
function other() {}
export const useCart = defineStore('cart', function () {
  function add() {}
  return { add }
})
export default memo(function Row() {})
""",
        "store.ts": "function reducer() {}\nexport default createStore(reducer)\n",
        "a.ts": """import Line, { useCart, useTimer } from './hooks'
import store from './store'
const { rewind, stop } = useTimer()
function run() {
  const { rewind: back } = useTimer()
  back() // => useTimer.rewind as back
  rewind() // => useTimer.rewind
  stop() // => useTimer.stop
  useCart().add() // => useCart.add
  Line() // => Row as Line
  store() // => !store
}
""",
    },
    "Python and Go": {
        "a.py": """from functools import partial
def work(): pass
def rest(): pass
def both():
    return work, rest
def run(pairs: tuple[int, int]):
    first, second = both()
    second() # => rest as second
    later = partial(work, 1)
    later() # => work as later
""",
        "go.mod": "module shop\n",
        "a.go": "package a\n\nfunc work() {}\n\nvar Alias = work\n",
        "b.go": "package a\n\nfunc run() {\n\tAlias() // => work as Alias\n}\n",
    },
    "what is only written inside a function": {
        "a.ts": """import { get } from 'node:http'
export function save() {}
function View({ render }: { render: () => void; save: boolean }) {
  render() // => !render
  save() // => save
  return { save() {
    save() // => a.ts:save
  } }
}
register({ get() {
  get() // => !get
} })
describe(() => { function save() {} })
const Bundle = (function () {
  if (ready) { var start = function () {} }
  start() // => Bundle.start
  stop() // => Bundle.stop
  function stop() {}
})()
""",
    },
    "types of members": {
        "a.ts": """class Scene { draw() {} }
class App {
  scene: Scene
  draw() {}
}
type Parts = { scene: App["scene"] }
declare global { interface Window {
  app: App
  debug: {
    app: Scene
  }
} }
let later
function run(parts: Parts, app: InstanceType<typeof App>) {
  parts.scene.draw() // => Scene.draw
  app.draw() // => App.draw
  window.app.draw() // => App.draw
  window.debug.app.draw() // => Scene.draw
  later = new Scene()
  later.draw() // => Scene.draw
}
""",
    },
    "guesses": {
        "a.ts": """class Pen {
  moveTo() {}
  addFiles() {}
  sharpenTip() {}
}
interface Uploads { addFiles: () => void }
function make() { return { isAwake() {} } }
function run(it) {
  it.sharpenTip() // => Pen.sharpenTip
  it.moveTo() // => ?moveTo
  it.addFiles() // => ?addFiles
  it.isAwake() // => ?isAwake
  it.refillInk() // => ?refillInk
}
""",
        "a.test.ts": "class Fake { refillInk() {} }\n",
    },
}


@pytest.mark.parametrize("project", PROJECTS)
def test_calls(tmp_path, project):
    check(tmp_path, PROJECTS[project])


def test_many_calls_share_one_list_of_namesakes(tmp_path):
    classes = "".join(f"class Kind{n}:\n    def handle(self): pass\n" for n in range(20))
    graph = graph_of(tmp_path, {"a.py": classes, "b.py": "".join(f"make({n}).it{n}.handle()\n" for n in range(20))})
    sites = graph.callers(graph.files.at("a.py").by_name["Kind7.handle"][0])
    assert (len(sites), len({id(site.targets) for site in sites})) == (20, 1)
