"""Uses in Terraform, Protocol Buffers, GraphQL and Astro."""

import pytest

from call_graph import graph_of
from dowse.query.graph.mentions import unfollowed_notes

FILES = {
    "variables.tf": 'variable "zone" {}\nlocals {\n  zone = "${var.zone}-a"\n}\ndata "aws_vpc" "main" {}\n',
    "main.tf": """module "my-net" {
  source = "./net"
  zone   = local.zone
}
resource "aws_vpc" "main" {
  a = !var.zone && data.aws_vpc.main.id
  b = module.my-net.id
  c = module.my-net[0].id
  d = [for it in module.my-net[*].id : it.zone]
  depends_on = [module.my-net]
}
output "id" { value = aws_vpc.main.id }
""",
    "net/main.tf": 'variable "zone" {}\noutput "id" { value = var.zone }\n',
    "api/post/a.proto": 'syntax = "proto3";\npackage post.v1;\nmessage Size {}\nmessage Box { message Lid {} }\n',
    "api/shop/a.proto": 'syntax = "proto3";\npackage shop;\nmessage Size {}\n',
    "api/post/b.proto": """syntax = "proto3";
package post.v1;
import "post/a.proto"; import "shop/a.proto";
message Parcel {
  Size a = 1;
  map<string, shop.Size> b = 2;
  .post.v1.Box.Lid c = 3;
  google.type.Size d = 4;
}
message Letter { enum Size { A = 0; }
  Size e = 1;
}
service Post { rpc Send(stream Size) returns (Parcel); }
""",
    "one/schema.graphql": "interface Node { id: ID }\ntype User implements Node { id: ID @auth }\n",
    "one/more.graphql": "directive @auth on FIELD\nfragment Who on User { id }\nquery Who { me { ...Who } }\n",
    "two/schema.graphql": "type User { id: ID }\ntype Query { me: [User!] }\nextend type Node { a: ID }\n",
    "cash.ts": "export function pay() {}\nexport class Cart {\n  total() {}\n}\n",
    "Badge.astro": "<b>1</b>\n",
}


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return graph_of(tmp_path_factory.mktemp("schemas"), FILES)


def places(graph, path, name):
    target = graph.files.at(path).by_name[name][0]
    return " ".join(sorted(f"{it.file.path}:{it.line}" for it in graph.references(target) if it.is_confident))


@pytest.mark.parametrize(
    ("path", "name", "expected"),
    [
        ("variables.tf", "var.zone", "main.tf:6 variables.tf:3"),
        ("variables.tf", "local.zone", "main.tf:3"),
        ("variables.tf", "data.aws_vpc.main", "main.tf:6"),
        ("main.tf", "aws_vpc.main", "main.tf:12"),
        ("main.tf", "module.my-net", "main.tf:10 main.tf:7 main.tf:8 main.tf:9"),
        ("main.tf", "output.id", ""),
        ("net/main.tf", "var.zone", "main.tf:3 net/main.tf:2"),
        ("net/main.tf", "output.id", "main.tf:7 main.tf:8 main.tf:9"),
        ("api/post/a.proto", "Size", "api/post/b.proto:13 api/post/b.proto:5"),
        ("api/shop/a.proto", "Size", "api/post/b.proto:6"),
        ("api/post/a.proto", "Box.Lid", "api/post/b.proto:7"),
        ("api/post/a.proto", "Box", "api/post/b.proto:7"),
        ("api/post/b.proto", "Letter.Size", "api/post/b.proto:11"),
        ("one/schema.graphql", "User", "one/more.graphql:2"),
        ("two/schema.graphql", "User", "two/schema.graphql:2"),
        ("one/schema.graphql", "Node", "one/schema.graphql:2"),
        ("one/more.graphql", "auth", "one/schema.graphql:2"),
        ("one/more.graphql", "Who", "one/more.graphql:3"),
    ],
)
def test_uses(graph, path, name, expected):
    assert places(graph, path, name) == expected


@pytest.mark.parametrize(("path", "name"), [("api/post/b.proto", "Post.Send"), ("one/schema.graphql", "User.id")])
def test_what_is_not_followed_is_said(graph, path, name):
    [note] = unfollowed_notes(graph.files.at(path).by_name[name])
    assert "not those of fields" in note


@pytest.mark.parametrize(
    ("template", "path", "name", "count"),
    [
        ("<p>it's é {pay()}{pay('}')}</p>", "cash.ts", "pay", 2),
        ("<a href=`/${pay()}` {pay} {...pay()} title='{pay()}'>pay()</a>", "cash.ts", "pay", 3),
        ("{carts.map((it: Cart) => <li>it's<br>{it.total()}</li><Tag />)}", "cash.ts", "Cart.total", 1),
        ("{carts.map((pay) => <>{pay()}</>)}{1 < 2 ? <p>a : pay()</p> : pay()}", "cash.ts", "pay", 1),
        ("{a && <p>never closed}{pay(a.replace(/'/g, ''))}{pay()}", "cash.ts", "pay", 2),
        ("<!-- {pay()} --><style>a { b: pay() }</style><code is:raw>{pay()}</code>", "cash.ts", "pay", 0),
        ("<script>pay(); if (a) { pay() }</script>", "cash.ts", "pay", 2),
        ("<Tag a={<Tag></Tag>} />", "Badge.astro", "Badge", 2),
    ],
)
def test_uses_in_astro(tmp_path, template, path, name, count):
    front = "---\nimport { pay, Cart } from './cash'; import Tag from './Badge.astro'\n---\n"
    graph = graph_of(tmp_path, {it: FILES[it] for it in ("cash.ts", "Badge.astro")} | {"a.astro": front + template})
    assert places(graph, path, name).split().count("a.astro:4") == count
