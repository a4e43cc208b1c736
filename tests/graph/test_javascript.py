from call_graph import check


def test_typescript(tmp_path):
    check(
        tmp_path,
        {
            "tsconfig.json": '{\n// Aliases.\n"compilerOptions": {"paths": {"@/*": ["./src/*"],}}}',
            "packages/paint/package.json": '{"name": "@art/paint"}',
            "packages/paint/src/index.ts": "export function draw() {}\n",
            "src/shapes/index.ts": "export * from './circle.js'\nexport { draw as sketch } from './square'\n",
            "src/shapes/square.ts": "export function draw() {}\nexport default function build() {}\n",
            "src/shapes/circle.ts": """export class Shape {
  constructor() {}
  area() {}
}
export class Circle extends Shape {
  draw() {
    this.area() // => Shape.area
  }
}
export async function load(): Promise<Circle[]> {}
""",
            "src/pen.ts": "export class Pen {\n  draw() {}\n}\n",
            "src/main.tsx": """import { draw } from '@art/paint'
import make from './shapes/square'
import * as shapes from '@/shapes'
import { type Circle, sketch } from '@/shapes'
import { Pen } from './pen'
import fs from 'node:fs'

const Label = () => <b />

class App {
  constructor(private pen: Pen) {}
  async run(circle: Circle | undefined, other) {
    draw() // => packages/paint/src/index.ts:draw
    sketch() // => src/shapes/square.ts:draw as sketch
    make() // => build as make
    circle?.draw() // => Circle.draw
    this.pen.draw() // => Pen.draw
    new shapes.Circle() // => Shape.constructor as Circle
    for (const each of await shapes.load())
      each.draw() // => Circle.draw
    other.draw() // => ?draw
    fs.draw() // => !draw
    return <Label /> // => Label
  }
}
""",
        },
    )


def test_commonjs(tmp_path):
    check(
        tmp_path,
        {
            "lib/text.js": "exports.trim = function () {};\nexports.pad = function () {};\n",
            "lib/video.js": "function trim() {}\nmodule.exports = { trim };\n",
            "lib/view.js": """module.exports = View;
function View() {}
View.prototype.render = function () {
  this.trim(); // => View.trim
};
View.prototype.trim = function () {};
""",
            "app.js": """const text = require('./lib/text');
const { trim } = require('./lib/video');
var widen = require('./lib/text').pad;
const Page = require('./lib/view');

function main() {
  text.trim(); // => lib/text.js:trim
  trim(); // => lib/video.js:trim
  widen(); // => pad as widen
  new Page(); // => View as Page
  new Page().trim(); // => View.trim
}
""",
        },
    )
