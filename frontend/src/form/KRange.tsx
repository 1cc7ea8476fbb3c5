import { Group, Input, NumberInput, Text } from "@mantine/core";
import { useState } from "react";
import { variants, type Schema } from "./schema";

type K = number | [number, number] | null | undefined;

interface Props {
  schema: Schema;
  value: unknown;
  onChange: (k: K) => void;
}

/** A range of k. Both ends empty leaves it to the server. The lower end alone, or both the same, fixes k. */
export function KRange({ schema, value, onChange }: Props) {
  const k = value as K;
  const { minimum = 2, maximum } = variants(schema)[0] ?? {};
  const [ends, setEnds] = useState<(number | string)[]>(Array.isArray(k) ? k : [k ?? "", k ?? ""]);

  function change(from: number | string = "", to: number | string = "") {
    setEnds([from, to]);
    const [low, high] = [Number(from === "" ? minimum : from), Number(to)];
    if (to === "") onChange(from === "" ? null : low);
    else onChange(low === high ? low : [low, high]);
  }

  const box = { min: minimum, max: maximum, allowDecimal: false, allowNegative: false, hideControls: true, flex: 1 };
  return (
    <Input.Wrapper label={schema.title} description={schema.description} labelElement="div">
      <Group gap="xs" wrap="nowrap" mb={5}>
        <NumberInput
          {...box}
          aria-label="Fewest groups"
          placeholder={String(minimum)}
          value={ends[0]}
          onChange={(from) => change(from, ends[1])}
        />
        <Text size="sm">to</Text>
        <NumberInput
          {...box}
          aria-label="Most groups"
          placeholder={ends[0] === "" ? "Automatic" : String(ends[0])}
          value={ends[1]}
          onChange={(to) => change(ends[0], to)}
        />
      </Group>
    </Input.Wrapper>
  );
}
