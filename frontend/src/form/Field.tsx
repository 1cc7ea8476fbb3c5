import { Autocomplete, Checkbox, Group, NativeSelect, NumberInput, TagsInput } from "@mantine/core";
import { label } from "../words";
import { ParsedInput } from "./ParsedInput";
import { isMistyped, variants, type Mistyped, type Schema } from "./schema";
import { isDuplicate, Weights, WhereField } from "./mappings";

export interface FieldProps {
  schema: Schema;
  value: unknown;
  onChange: (value: unknown) => void;
  /** Values to suggest, where the data set knows them. */
  choices?: string[];
  /** What an empty field stands for. */
  unset?: string;
}

/** The control for one option, chosen by its JSON schema. */
export function Field({ schema, value: given, onChange, choices = [], unset = "Automatic" }: FieldProps) {
  const [type = {}, alternative] = variants(schema);
  const value = given === undefined ? schema.default : given;
  const words = { label: schema.title, description: schema.description };

  if (type.enum && alternative) return <Weights {...words} names={type.enum} value={value} onChange={onChange} />;
  if (type.enum) {
    const options = type.enum.map((name) => ({ value: name, label: label(name) }));
    return (
      <NativeSelect
        {...words}
        data={schema.default == null ? [{ value: "", label: unset }, ...options] : options}
        value={(value as string | null) ?? ""}
        onChange={(event) => onChange(event.currentTarget.value || null)}
      />
    );
  }
  switch (type.type) {
    case "boolean":
      return <Checkbox {...words} checked={Boolean(value)} onChange={(event) => onChange(event.target.checked)} />;
    case "integer":
    case "number":
      return (
        <NumberInput
          {...words}
          hideControls
          allowDecimal={type.type === "number"}
          step={type.type === "number" ? 0.05 : 1}
          placeholder={typeof schema.default === "number" ? String(schema.default) : unset}
          // Uncontrolled, so that "0." survives on the way to "0.05".
          defaultValue={isMistyped(value) ? value.typed : ((value as number | null) ?? "")}
          onChange={(typed) => onChange(parseNumber(String(typed)))}
        />
      );
    case "string":
      return (
        <Autocomplete
          {...words}
          data={[...new Set(choices)]}
          limit={200}
          // Until something is typed that is not a choice, every choice stays on offer.
          filter={choices.includes(value as string) ? ({ options }) => options : undefined}
          placeholder={typeof schema.default === "string" ? schema.default : unset}
          value={given === null ? "" : ((value as string | null) ?? "")}
          onChange={(text) => onChange(text || null)}
        />
      );
    case "object":
      return <WhereField {...words} choices={choices} value={value} onChange={onChange} />;
    default:
      return (
        <ListField
          {...words}
          unset={(schema.default as unknown[] | null)?.join(", ")}
          items={type.items ?? {}}
          value={value}
          choices={choices}
          onChange={onChange}
        />
      );
  }
}

interface ListProps extends Omit<FieldProps, "schema"> {
  label?: string;
  description?: string;
  items: Schema;
}

function ListField({ items, value, choices, unset, onChange, ...words }: ListProps) {
  const list = (value ?? []) as string[];
  if (items.enum) {
    return (
      <Checkbox.Group {...words} value={list} onChange={onChange}>
        <Group gap="xs" my={8}>
          {items.enum.map((name) => (
            <Checkbox key={name} value={name} label={label(name)} mr="xs" />
          ))}
        </Group>
      </Checkbox.Group>
    );
  }
  if (items.type === "string") {
    return (
      <TagsInput
        {...words}
        data={[...new Set(choices)]}
        limit={200}
        // Ids may hold commas and spaces, so a pasted list is split only where a spreadsheet would split it.
        splitChars={["\n", "\r", "\t"]}
        isDuplicate={isDuplicate}
        placeholder="Type, or paste a column"
        value={list}
        onChange={(names) => onChange(names.length ? names : null)}
      />
    );
  }
  return (
    <ParsedInput
      {...words}
      placeholder={unset || "Numbers, with commas between"}
      value={value as number[] | null}
      format={(numbers) => numbers?.join(", ") ?? ""}
      parse={parseNumbers}
      onChange={onChange}
    />
  );
}

function parseNumber(typed: string): number | null | Mistyped {
  if (!typed) return null;
  return Number.isFinite(Number(typed)) ? Number(typed) : { typed, complaint: `“${typed}” is not a number.` };
}

function parseNumbers(typed: string): number[] | null | Mistyped {
  const numbers = typed.match(/[^\s,]+/g)?.map(Number);
  if (!numbers) return null;
  return numbers.every(Number.isFinite) ? numbers : { typed, complaint: "Give numbers, separated by commas." };
}
