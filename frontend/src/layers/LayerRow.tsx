import { CloseButton, Group, NumberInput, Paper, Stack, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { Api } from "../api/client";
import { Disclosure } from "../components/Disclosure";
import { choicesIn } from "../dataset/choices";
import { Fields } from "../form/Options";
import { changed, type Schema, type Values } from "../form/schema";

/** A layer as the form has it. */
export interface Layer {
  id: string;
  /** By default, the one that the server suggests. */
  name?: string;
  weight?: number | string;
  options?: Values;
}

interface Props {
  layer: Layer;
  name: string;
  dataset: Api<"Dataset">;
  /** The schema of an analysis's options. */
  model: Schema;
  onChange: (layer: Layer) => void;
  onRemove: () => void;
  /** How it was read. */
  children: ReactNode;
}

export function LayerRow({ layer, name, dataset, model, onChange, onRemove, children }: Props) {
  const { options = {} } = layer;
  const nSet = Object.keys(changed(model, options)).length;
  return (
    <Paper role="group" aria-label={`Layer ${name}`} withBorder p="sm" radius="md">
      <Stack gap={4}>
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <TextInput
            size="xs"
            w={220}
            label="Layer"
            maxLength={60}
            placeholder={name}
            value={layer.name ?? name}
            onChange={({ target }) => onChange({ ...layer, name: target.value })}
          />
          <NumberInput
            size="xs"
            w={80}
            label="Weight"
            hideControls
            allowNegative={false}
            placeholder="1"
            value={layer.weight ?? ""}
            onChange={(weight) => onChange({ ...layer, weight })}
          />
          <CloseButton ml="auto" aria-label={`Remove layer ${name}`} onClick={onRemove} />
        </Group>
        {children}
        <Disclosure label={`Options for this layer alone${nSet ? ` (${nSet} set)` : ""}`}>
          <Fields
            names={model.properties?.layer_options?.options ?? []}
            model={model}
            values={options}
            onChange={(next) => onChange({ ...layer, options: next })}
            choices={choicesIn(dataset.preview)}
          />
        </Disclosure>
      </Stack>
    </Paper>
  );
}
