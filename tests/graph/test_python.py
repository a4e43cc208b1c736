from call_graph import check, graph_of
from dowse.query.graph.tracing import routes, walk

PROJECT = {
    "src/zoo/__init__.py": "from .feeding import feed as nourish\nfrom .animals import *\n",
    "src/zoo/feeding.py": "def feed(animal):\n    pass\n",
    "src/zoo/plants.py": "def feed(plant):\n    pass\n\n\nclass Tree:\n    def speak(self):\n        pass\n",
    "src/zoo/animals.py": """class Animal:
    def __init__(self):
        self.speak()  # => Animal.speak

    def speak(self):
        pass

    def rest(self):
        pass


class Dog(Animal):
    def __init__(self):
        super().__init__()  # => Animal.__init__

    def speak(self):
        self.rest()  # => Animal.rest

    @property
    def friend(self) -> "Dog | None":
        pass


def adopt():
    return Dog()  # => Dog.__init__ as Dog
""",
    "tests/test_zoo.py": """import json
import zoo.plants
from zoo import Dog, adopt, nourish
from zoo import plants as green


class Keeper:
    def __init__(self, tree: green.Tree, dogs: list[Dog]):
        self.tree = tree
        self.dogs = dogs

    def work(self, stranger, feed):
        self.tree.speak()  # => Tree.speak
        for dog in self.dogs:
            dog.speak()  # => Dog.speak
        adopt().friend.speak()  # => Dog.speak
        nourish(1)  # => src/zoo/feeding.py:feed as nourish
        zoo.plants.feed(1)  # => src/zoo/plants.py:feed
        stranger.speak()  # => ?speak
        feed(1)  # => !feed
        json.speak()  # => !speak
""",
}


def test_namesakes_are_kept_apart(tmp_path):
    check(tmp_path, PROJECT)


def test_a_call_on_the_base_type_may_reach_an_override(tmp_path):
    graph = graph_of(tmp_path, PROJECT)
    (speak,) = graph.files.at("src/zoo/animals.py").by_name["Dog.speak"]
    sites = [site for site in graph.callers(speak) if site.file.path == "src/zoo/animals.py"]
    assert [(site.line, site.resolution) for site in sites] == [(3, "ambiguous")]


def test_cycles_end(tmp_path):
    files = {
        "a.py": "from a import x as y\nx = y\n\n\ndef ping():\n    pong()\n\n\ndef pong():\n    ping()\n    x.y()\n"
    }
    graph = graph_of(tmp_path, files)
    (ping,), (pong,) = (graph.files.at("a.py").by_name[name] for name in ("ping", "pong"))
    assert [(step.site.line, step.depth) for step in walk(graph, ping, True, 8)] == [(10, 1), (6, 2)]
    assert [[step.target for step in route] for route in routes(graph, ping, ping, 8)[0]] == [[pong, ping]]
