import { NativeSelect, Stack, TagsInput } from "@mantine/core";
import { label } from "../words";
import { ParsedInput } from "./ParsedInput";
import { isMistyped, type Mistyped } from "./schema";

interface Props<T> {
  label?: string;
  description?: string;
  value: T;
  onChange: (value: unknown) => void;
}

type Where = Record<string, string[]>;

export const condition = (column: string, level: string) => `${column} = ${level}`;

export const conditions = (where: Where) =>
  Object.entries(where).flatMap(([column, levels]) => levels.map((level) => condition(column, level)));

/** Mantine's own test ignores case, and would drop the second of two ids that differ in it. */
export const isDuplicate = (tag: string, tags: string[]) => tags.includes(tag);

/** Annotation values to select by, each shown as "column = value". */
export function WhereField({ value, choices, onChange, ...words }: Props<unknown> & { choices: string[] }) {
  const mistyped = isMistyped<string[]>(value) ? value : undefined;
  return (
    <TagsInput
      {...words}
      data={[...new Set(choices)]}
      limit={200}
      splitChars={["\n"]}
      isDuplicate={isDuplicate}
      placeholder="annotation = value"
      error={mistyped?.complaint}
      value={mistyped?.typed ?? conditions((value ?? {}) as Where)}
      onChange={(typed) => onChange(parseWhere(typed))}
    />
  );
}

function parseWhere(typed: string[]): Where | Mistyped<string[]> {
  const where = new Map<string, string[]>();
  for (const tag of typed) {
    const [, column, level] = /^(.+?) = (.+)$/.exec(tag) ?? /^(.+?) *= *(.+)$/.exec(tag) ?? [];
    if (!column || !level) return { typed, complaint: `Remove “${tag}”, and write it as annotation = value.` };
    where.set(column, [...(where.get(column) ?? []), level]);
  }
  return Object.fromEntries(where);
}

type Weighted = Record<string, number>;

const OWN = "own";

/** A named weighting, or a weight for each feature. */
export function Weights({ names, value, onChange, ...words }: Props<unknown> & { names: string[] }) {
  const own = typeof value !== "string";
  return (
    <Stack gap="xs">
      <NativeSelect
        {...words}
        data={[...names.map((name) => ({ value: name, label: label(name) })), { value: OWN, label: "Your own" }]}
        value={own ? OWN : value}
        onChange={({ currentTarget: { value } }) => onChange(value === OWN ? parseWeights("") : value)}
      />
      {own && (
        <NamedNumbers
          label="Your weights"
          description="A feature and its weight on each line. Two columns pasted from a spreadsheet will do."
          value={value}
          onChange={onChange}
        />
      )}
    </Stack>
  );
}

/** A name and a number on each line. */
export function NamedNumbers({ value, ...props }: Props<unknown>) {
  const format = (weights: Weighted) =>
    Object.entries(weights)
      .map((pair) => pair.join("\t"))
      .join("\n");
  return <ParsedInput {...props} minRows={3} value={value as Weighted} format={format} parse={parseWeights} />;
}

function parseWeights(typed: string): Weighted | Mistyped {
  const weights = new Map<string, number>();
  for (const line of typed.match(/\S.*/g) ?? []) {
    const [, name = "", weight] = /^(.+?)\s+(\S+)$/.exec(line.trim()) ?? [];
    if (!Number.isFinite(Number(weight)))
      return { typed, complaint: `“${line.trim()}” should be a name and then a number, such as TP53 2.5.` };
    if (weights.has(name)) return { typed, complaint: `“${name}” has two weights. Keep one.` };
    weights.set(name, Number(weight));
  }
  return weights.size ? Object.fromEntries(weights) : { typed, complaint: "Give at least one weight." };
}
