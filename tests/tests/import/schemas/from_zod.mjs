// Prints zod.json: node from_zod.mjs > zod.json (needs zod, zod-to-json-schema, and zod 3 installed as zod3).
import { z as z4 } from "zod";
import { z as z3 } from "zod3";
import { zodToJsonSchema } from "zod-to-json-schema";

function models(z) {
  const address = z.object({ city: z.string().min(1), postCode: z.string().regex(/^[\w-]{4,8}$/).optional() });
  const section = z.lazy(() => z.object({ title: z.string(), sections: z.array(section) }));
  const json = z.lazy(() => z.union([z.string(), z.number(), z.null(), z.array(json), z.record(z.string(), json)]));
  return {
    order: z.object({
      billing: address.describe("Where the invoice goes."),
      shipping: address.nullable(),
      returns: address.optional(),
      status: z.enum(["open", "in-transit", "done"]).default("open"),
      lineItems: z.array(z.object({ qty: z.number().int().positive(), price: z.number().multipleOf(0.01) })).min(1),
      note: z.string().nullish(),
    }),
    strings: z.object({
      mail: z.string().email(),
      site: z.string().url(),
      id: z.string().uuid(),
      day: z.string().date(),
      at: z.string().datetime(),
      code: z.string().startsWith("PO-").endsWith("-X").length(9),
    }),
    unions: z.object({
      payment: z.discriminatedUnion("type", [
        z.object({ type: z.literal("card"), last4: z.string() }),
        z.object({ type: z.literal("cash") }),
      ]),
      size: z.union([z.literal(1), z.literal(2)]),
      id: z.union([z.string(), z.number()]),
      both: z.intersection(address, z.object({ country: z.string() })),
    }),
    collections: z.object({
      totals: z.record(z.string(), z.number()),
      byKind: z.record(z.enum(["a", "b"]), z.string()),
      row: z.tuple([z.string(), z.number()]),
      rest: z.tuple([z.string()]).rest(z.boolean()),
      anything: z.any(),
      open: z.object({ a: z.string() }).catchall(z.number()),
    }),
    parties: z.object({ billingAddress: address, shippingAddress: address.nullable() }),
    tree: z.object({ root: section }),
    json: z.object({ data: json }),
    list: z.array(address),
  };
}

const lines = [];
const add = (name, schema) => lines.push(`"${name}": ${JSON.stringify(schema)}`);
for (const [name, model] of Object.entries(models(z4))) add(`v4_${name}`, z4.toJSONSchema(model));
for (const [name, model] of Object.entries(models(z3))) add(`v3_${name}`, zodToJsonSchema(model));
add("v4_reused", z4.toJSONSchema(models(z4).order, { reused: "ref", target: "draft-7" }));
add("v4_openapi", z4.toJSONSchema(models(z4).order, { target: "openapi-3.0" }));
add("v3_named", zodToJsonSchema(models(z3).order, "Order"));
add("v3_openapi", zodToJsonSchema(models(z3).order, { target: "openApi3" }));
console.log(`{\n${lines.join(",\n")}\n}`);
