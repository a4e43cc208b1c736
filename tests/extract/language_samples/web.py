SAMPLES = {
    "a.js": """
        const fs = require("fs");
        const LIMIT = 3;  « constant LIMIT
        export const add = (a, b) => { const sum = a + b; };  « function add
        exports.parse = function () {};  « function parse
        module.exports = function create() {};  « function create
        res.send = res.end = function send() {};  « function res.send « function res.end
        defineGetter(req, "ip", function ip() {});  « function ip
        View.prototype.render = function () {};  « method View.render
        const api = { get() {}, put: () => {} };  « constant api « method api.get « method api.put
        class Cart { #sum() {} open = () => {}; }  « class Cart « method Cart.#sum « method Cart.open
    """,
    "a.ts": """
        export interface Shape { area(): number }  « interface Shape « method Shape.area
        type Id = string;  « type Id
        enum Size { Small }  « enum Size « enum_member Size.Small
        namespace Geo { export function near() {} }  « module Geo « function Geo.near
        declare const origin: Shape;  « constant origin
        abstract class Base<T> { abstract run(): void }  « class Base « method Base.run
    """,
    "a.tsx": """
        export const Badge = ({ n }: Props) => <b>{n}</b>;  « function Badge
        export default function Page() { return <Badge n={1} />; }  « function Page
    """,
    "a.vue": """
        <template><p>function é() {}</p></template>
        <script setup lang="ts" generic="T extends Array<string>">
        interface Props { n: number }  « interface Props « field Props.n
        function pay(sum: number) {}  « function pay
        </script>
    """,
    "jsx.vue": """
        <script lang="tsx">
        const Badge = () => <b>1</b>;  « function Badge
        </script>
    """,
    "a.astro": """
        ---
        function pay() {}  « function pay
        ---
        <script src="a.js" />
        <p>class Cart {}</p>
        ---
        <script>
          function load() {}  « function load
        </script>
    """,
    "a.svelte": """
        <script module>export function load() {}</script>  « function load
        <script>
          function pay() {}  « function pay
        </script>
        {#if paid}<p>class Cart {}</p>{/if}
    """,
}
