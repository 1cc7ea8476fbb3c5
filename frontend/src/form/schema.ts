/** The part of JSON Schema that the server's option models use. */
export interface Schema {
  type?: string;
  title?: string;
  description?: string;
  group?: string;
  /** For an option that holds other options: the names of those. */
  options?: string[];
  default?: unknown;
  enum?: string[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  minimum?: number;
  maximum?: number;
}

export type Values = Record<string, unknown>;

/** These options are set beside each layer, and have no field of their own. */
export const BY_LAYER = ["layer_weights", "layer_options"];

/** Text that stands for no value. It is kept as the option's value, so it blocks the run even once its field is hidden. */
export interface Mistyped<Typed = string> {
  typed: Typed;
  complaint: string;
}

export const isMistyped = <Typed = string>(value: unknown): value is Mistyped<Typed> =>
  typeof (value as Partial<Mistyped> | null | undefined)?.complaint === "string";

/** Why these values cannot be sent, with the title of each field at fault. */
export const complaints = (model: Schema, values: Values): string[] =>
  Object.entries(values).flatMap(([name, value]) =>
    isMistyped(value) ? `${model.properties?.[name]?.title ?? name}: ${value.complaint}` : [],
  );

/** The types that an option may have, other than null. */
export const variants = (schema: Schema): Schema[] => (schema.anyOf ?? [schema]).filter(({ type }) => type !== "null");

/** Only the options that differ from their defaults, which is all that the server needs to hear. */
export function changed(model: Schema, values: Values): Values {
  const differs = ([name, value]: [string, unknown]) =>
    value != null && JSON.stringify(value) !== JSON.stringify(model.properties?.[name]?.default);
  return Object.fromEntries(Object.entries(values).filter(differs));
}

/** The names of a model's options by their group, in the model's order. */
export function groups(model: Schema, except: string[] = []): [string, string[]][] {
  const found = new Map<string, string[]>();
  for (const [name, { group = "Options" }] of Object.entries(model.properties ?? {})) {
    if (!except.includes(name)) found.set(group, [...(found.get(group) ?? []), name]);
  }
  return [...found];
}
