// checkout.py for node-postgres.  Run it with the PG* variables set, on a database with
// the extension:
//
//     npm ci --prefix examples && node examples/checkout.mjs

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";

const CATALOG = "example_products";
const HOLD = "15 minutes";
const ATTEMPTS = 8;

/**
 * @typedef {{product_id: string, sku_id: string, quantity: number,
 *            expected_price?: number, restock?: boolean}} Line
 * @typedef {Line & {outcome: string, price: number, stock: number,
 *                   returned: number}} AnsweredLine
 * @typedef {{outcome: string, lines: AnsweredLine[], replayed: boolean}} Answer
 */

const pool = new pg.Pool();
pool.on("error", () => {}); // the pool replaces an idle connection that is lost

/**
 * A lost connection, a server that is going or coming, 40001 or 40P01.
 * @param {unknown} error
 */
function isTransient(error) {
  return !(error instanceof pg.DatabaseError) || /^(08|40|57P)/.test(error.code ?? "");
}

/**
 * Runs one statement as its own transaction, and repeats it if need be.  That is safe
 * because each of ours carries an order or request id.
 * @param {string} name of a function whose first argument is the catalog
 * @param {...(string | number | object)} args
 * @returns {Promise<Answer>}
 */
async function call(name, ...args) {
  // node-postgres would send an array of lines as an SQL array, which is not JSON.
  const values = [CATALOG, ...args].map((arg) =>
    typeof arg === "object" ? JSON.stringify(arg) : arg,
  );
  const sql = `SELECT * FROM sku_store.${name}(${values.map((_, i) => `$${i + 1}`)})`;

  for (let attempt = 1; ; attempt++) {
    try {
      return (await pool.query(sql, values)).rows[0];
    } catch (error) {
      if (attempt === ATTEMPTS || !isTransient(error)) throw error;
      await sleep(Math.random() * 50 * 2 ** attempt);
    }
  }
}

/**
 * A refused line has the SKU's present price and stock, to show the buyer.
 * @param {Answer} answer
 */
function describe({ outcome, lines }) {
  const refusals = lines
    .filter((line) => line.outcome !== "ok")
    .map((it) => `${it.outcome}: ${it.sku_id} costs ${it.price}, ${it.stock} left`);
  return refusals.join("; ") || outcome;
}

/** @type {(orderId: string, basket: Line[]) => Promise<string>} */
const hold = (orderId, basket) =>
  call("place_order", orderId, basket, HOLD).then(describe);

/** @type {(orderId: string, basket: Line[], requestId: string) => Promise<string>} */
const amend = (orderId, basket, requestId) =>
  call("amend_order", orderId, basket, HOLD, requestId).then(describe);

/** @type {(orderId: string) => Promise<string>} */
const ship = (orderId) => call("ship_order", orderId).then(describe);

/** @type {(orderId: string, line: Line, requestId: string) => Promise<string>} */
const takeBack = (orderId, line, requestId) =>
  call("cancel_order", orderId, [line], requestId).then(describe);

/**
 * @param {string} orderId
 * @param {() => Promise<boolean>} pay
 */
async function settle(orderId, pay) {
  if (!(await pay())) {
    await call("release_hold", orderId);
    return "payment declined";
  }
  let answer = await call("confirm_order", orderId);
  if (answer.outcome === "expired") answer = await call("revive_order", orderId);
  const { outcome, lines } = answer;
  if (outcome !== "ok") {
    await call("release_hold", orderId);
    return `${outcome}: refund the payment`;
  }
  const total = lines.reduce((sum, it) => sum + it.price * (it.quantity - it.returned), 0);
  return `sold for ${total.toFixed(2)}`;
}

async function openShop() {
  const { rows } = await pool.query("SELECT to_regclass($1) AS found", [CATALOG]);
  if (!rows[0].found) await call("create_catalog");
  await call("configure_catalog", { shipping: "reported" });
  const mug = { sku_id: "mug-1", attrs: {}, price: 12, stock: 0 };
  await call("put_product", { _id: "mug", skus: [mug] });
  await call("set_stock", "mug", "mug-1", 3);
}

/** @type {(quantity: number, more?: Partial<Line>) => Line} */
const mugs = (quantity, more) => ({ product_id: "mug", sku_id: "mug-1", quantity, ...more });

await openShop();
const [ann, bob, cy] = [randomUUID(), randomUUID(), randomUUID()];

console.log("Ann holds:", await hold(ann, [mugs(3, { expected_price: 12 })]));
console.log("Ann pays:", await settle(ann, async () => false));
console.log("Bob saw an old price:", await hold(bob, [mugs(1, { expected_price: 10 })]));
console.log("Bob holds:", await hold(bob, [mugs(1, { expected_price: 12 })]));
console.log("Bob wants four:", await amend(bob, [mugs(4)], randomUUID()));
console.log("Bob wants two:", await amend(bob, [mugs(2)], randomUUID()));
console.log("Bob pays:", await settle(bob, async () => true));
console.log("Bob's parcel leaves:", await ship(bob));
console.log("One broke:", await takeBack(bob, mugs(1, { restock: false }), randomUUID()));
console.log("Bob's bill:", await settle(bob, async () => true));
console.log("Cy holds:", await hold(cy, [mugs(2, { expected_price: 12 })]));
await pool.end();
