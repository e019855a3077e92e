import { deepStrictEqual as same, equal, ok, throws } from "node:assert/strict";
import * as shop from "./shop.mjs";

const { Cart, Item, Size } = shop;
const cart = new Cart("Ada").add({ name: "tea", price: 2 }, 2).add(new Item("pot", 9.5, Size.LARGE));
ok(cart instanceof Cart && cart.items[0] instanceof Item && cart.items[0] === cart.items[1]);
same([cart.total, shop.LIMIT, cart.summary()], [13.5, 3, { count: 3, names: ["tea", "tea", "pot"] }]);
same({ ...cart.items[2] }, { name: "pot", price: 9.5, size: "l", tags: new Set() });
same([...Cart.of({ name: "a", price: 1 })].map((item) => item.name), ["a"]);
cart.owner = "Bo";
equal(JSON.parse(JSON.stringify(cart)).owner, "Bo");
equal(
  shop.describe({ name: "t", price: 2, size: "l", tags: ["x"] }, { style: "long" }),
  "Item(name='t', price=2.0, size=<Size.LARGE: 'l'>, tags={'x'})",
);
equal(shop.shown(1, [1, 2], { 1: "a" }, Uint8Array.of(65)), "(1.0, (1, 2.0), {1: 'a'}, b'A')");
equal(shop.shown(0.5, [1, 2], new Map(), undefined), "(0.5, (1, 2.0), {}, None)");
const data = { a: [1, 2.5, null, true], b: { c: 10n ** 20n } };
same(shop.echo(data), ["{'a': [1, 2.5, None, True], 'b': {'c': 100000000000000000000}}", data]);
same([[1], [2]].map(shop.first), [1, 2]);
same([shop.corner([1, 60]), shop.corner({ x: 0, y: 1 }).y], [[2, 2n ** 60n], 2]);
same([...shop.apply((x) => x * 2, 2)], ["0.0", "2.0"]);
const date = new Date();
equal(shop.echo(date)[1], date);
throws(() => shop.delete("k"), (e) => e instanceof Error && e instanceof shop.Refused && e.name + e.key === "Refusedk");
throws(() => shop.first(), /missing 1 required positional argument: 'items'/);
same(await shop.later(0.02, 0), [0.02, 0]);
class Gift extends Cart {
  label() {
    return `for ${this.owner}`;
  }
}
equal(new Gift("Cy").add({ name: "a", price: 1 }).label(), "for Cy");
console.log("ok");
