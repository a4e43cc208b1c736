"""Vue's and Svelte's markup uses names as their scripts do."""

import pytest

from call_graph import graph_of
from dowse.extract.occurrences import read_facts

SHOP = {
    "cash.ts": "export function pay() {}\nexport class Cart {\n  total() {}\n}\nexport class Bill {\n  total() {}\n}\n",
    "order-row.vue": "<template><tr /></template>\n",
    "Badge.svelte": "<b>1</b>\n",
}
SCRIPT = """import { pay, Cart } from './cash'; import Line from './order-row.vue'; import Tag from './Badge.svelte'
import * as Cash from './cash'; const carts: Cart[] = []"""

# The markup, the definition that is asked about, and the role of its one use there, if it has one.
MARKUP = {
    "vue": [
        ("<p>é {{ pay(1) }}</p>", "pay", "call"),
        ('<a @click="pay" />', "pay", "value"),
        ("<a v-on:click.stop='count++; pay($event)' />", "pay", "call"),
        ('<a v-if="1 > 0" :class="{ on: pay(), off: 1 }" />', "pay", "call"),
        ("<a :pay />", "pay", "value"),
        ('<a v-for="(each, n) in carts" :key="n">{{ each.total() }}</a>', "Cart.total", "call"),
        ('<a v-for="pay in carts"><a></a>{{ pay }}</a>', "pay", None),
        ('<a v-for="pay in carts" />{{ pay }}', "pay", "value"),
        ('<a #row="{ pay }">{{ pay() }}</a>', "pay", None),
        ('<!-- {{ pay() }} --><a title="pay()">pay()</a>', "pay", None),
        ("<Line></Line>", "OrderRow", "call"),
        ("<Page />", "Page", "call"),
        ("<order-row />", "OrderRow", "call"),
        ('<component :is="Line" />', "OrderRow", "value"),
        ("<Cash.pay />", "pay", "call"),
    ],
    "svelte": [
        ("<p>é {1}{pay('}')}</p>", "pay", "call"),
        ("<button on:click={pay} />", "pay", "value"),
        ('<a class="x {pay()}" onclick={() => { count++ }} />', "pay", "call"),
        ("<a {pay} {...rest} />", "pay", "value"),
        ("<a use:pay />", "pay", "call"),
        ("{#if a}1{:else if pay()}2{/if}", "pay", "call"),
        ("{#each carts as each, n (n)}{each.total()}{/each}", "Cart.total", "call"),
        ("{#each carts as each (pay(each))}{/each}", "pay", "call"),
        ("{#each carts as { pay }}{pay()}{/each}", "pay", None),
        ("{#await later then pay}{pay}{/await}{@html pay()}", "pay", "call"),
        ("{#if a}{@const it = new Cart()}{it.total()}{/if}", "Cart.total", "call"),
        ("{#snippet row(pay)}{pay()}{/snippet}", "pay", None),
        ("{$pay(1)}", "pay", "value"),
        ("{$pay}", "pay", "value"),
        ("<style>a { color: pay() }</style>", "pay", None),
        ("<Tag></Tag>", "Badge", "call"),
    ],
}


def uses(root, files, name, path):
    graph = graph_of(root, files)
    [target] = graph.files.named(name, "javascript")
    sites = graph.references(target)
    return [(site.line, site.role) for site in sites if site.file.path == path and site.is_confident]


@pytest.mark.parametrize(("ending", "markup", "name", "role"), [(it, *row) for it in MARKUP for row in MARKUP[it]])
def test_a_use_in_markup(tmp_path, ending, markup, name, role):
    path = f"Page.{ending}"
    text = f'<script setup lang="ts">{SCRIPT}\n</script>\n{markup}\n'
    found = [each for each in uses(tmp_path, SHOP | {path: text}, name, path) if each[0] == 4]
    assert found == ([(4, role)] if role else [])


OPTIONS = """<template>
  <a @click="settle(1)">{{ owed }}</a>
  <my-line />
</template>
<script>
export default defineComponent({
  components: { MyLine: () => null, Late: defineAsyncComponent(() => import('./order-row.vue')) },
  computed: { owed() { return 1 } },
  methods: {
    settle() {},
    close() { this.settle() },
  },
})
</script>
"""


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("settle", [(2, "call"), (11, "call")]),
        ("owed", [(2, "value")]),
        ("MyLine", [(3, "call")]),
        ("OrderRow", [(7, "value")]),
    ],
)
def test_a_component_that_is_written_as_options(tmp_path, name, expected):
    assert uses(tmp_path, SHOP | {"Page.vue": OPTIONS}, name, "Page.vue") == expected


def test_a_component_is_what_calls_from_its_markup(tmp_path):
    graph = graph_of(tmp_path, SHOP | {"Page.vue": "<template>\n<OrderRow />\n</template>\n"})
    assert [site.caller.name for site in graph.callers(graph.files.at("order-row.vue").component)] == ["Page"]


@pytest.mark.parametrize("ending", MARKUP)
@pytest.mark.parametrize(
    "rest", ["{{ a(", "{#each", '<a :b="c(', "{/if}</a>", "{#snippet }{@const }", "<a v-for=''>", "<_ />"]
)
def test_unfinished_markup_leaves_the_script_whole(ending, rest):
    assert "pay" in read_facts(f"a.{ending}", f"<script>pay()</script>\n{rest}").calls
