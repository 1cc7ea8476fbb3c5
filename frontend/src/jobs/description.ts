import type { Job } from "../api/client";
import { conditions } from "../form/mappings";
import { variants, type Schema, type Values } from "../form/schema";
import { label, some } from "../words";

/** An option's value as the form shows it. */
function optionValue(schema: Schema, value: unknown): string {
  const [type = {}] = variants(schema);
  if (typeof value === "string") return type.enum ? label(value) : value;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value))
    return type.items ? some(value.map((item) => optionValue(type.items!, item))) || "None" : value.join(" to ");
  if (typeof value !== "object") return JSON.stringify(value);
  const entries = Object.entries(value ?? {}) as [string, number | string[]][];
  return some(conditions(Object.fromEntries(entries.map(([name, held]) => [name, [held].flat().map(String)]))));
}

function describeOption(model: Schema | undefined, name: string, value: unknown): string {
  const schema = model?.properties?.[name] ?? {};
  if (schema.options) {
    const own = (options: Values) => Object.entries(options).map((pair) => describeOption(model, ...pair));
    return Object.entries(value as Record<string, Values>)
      .map(([layer, options]) => `In ${layer}, ${own(options).join(", ")}`)
      .join(" · ");
  }
  return `${schema.title ?? label(name)}: ${optionValue(schema, value)}`;
}

/** A job's data, and each option that is not the default. `model` is the schema of the options. */
export function describeJob(job: Job, model?: Schema): string {
  if ("grid" in job) return `Comparison of ${job.grid.preset ?? "options"} on ${some(job.dataset_names)}`;
  const options = model && Object.entries(job.changed_options).map((pair) => describeOption(model, ...pair));
  const parts = [
    job.name !== job.dataset_name && job.dataset_name,
    options?.join(" · ") || (model && "Default options"),
  ];
  return parts.filter(Boolean).join(" · ");
}
