import { Box, Cart, Item, LIMIT, Size, apply, corner, describe, first, later, shown } from "./shop.mjs";

const cart: Cart = new Cart("Ada").add({ name: "tea", price: 2 }, 2).add(new Item("pot", 9.5, Size.LARGE));
const total: number = cart.total + LIMIT + corner({ x: 1, y: 2 }).x + new Box(1).content;
const names: string[] = [...cart.summary().names, ...apply((x) => x * 2, 2), first(["a"])];
const delays: Promise<number[]> = later(0.1, 0.2);
for (const item of Cart.of()) describe(item, { style: "long" });
shown(1, [1, 2], { 1: "a" }, null);
// @ts-expect-error
cart.total = 1;
// @ts-expect-error
cart.add({ name: "no price" });
// @ts-expect-error
describe(cart.items[0], { style: "other" });
// @ts-expect-error
const wrong: string = first([1]);
