import { SimpleGrid, Spoiler, Table, Text } from "@mantine/core";
import type { Api } from "../api/client";
import { count, label, number } from "../words";

interface Props {
  preview: Api<"Preview">;
}

const KINDS: Record<string, string> = { binary: "0 or 1" };

export function Facts({ preview }: Props) {
  const missing = (100 * preview.n_missing) / (preview.n_samples * preview.n_features);
  const facts = {
    Samples: number(preview.n_samples),
    Features: number(preview.n_features),
    Values: KINDS[preview.kind] ?? label(preview.kind),
    "Missing values": preview.n_missing
      ? `${number(preview.n_missing)} (${number(Number(missing.toPrecision(2)))}%)`
      : "None",
    "Constant features": preview.n_constant ? number(preview.n_constant) : "None",
    "Repeated samples": preview.n_repeated ? number(preview.n_repeated) : "None",
  };
  return (
    <SimpleGrid component="dl" cols={{ base: 2, xs: 3, md: 6 }} m={0}>
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <Text component="dt" size="xs" c="dimmed">
            {name}
          </Text>
          <Text component="dd" size="lg" fw={600}>
            {value}
          </Text>
        </div>
      ))}
    </SimpleGrid>
  );
}

const CORNER_ROWS = 5;

export function Corner({ preview: { corner, short_ids = [], n_features } }: Props) {
  const more = n_features - corner.features.length;
  return (
    <div className="table corner" role="group" aria-label="The first samples and features" tabIndex={0}>
      <Table withTableBorder verticalSpacing={4} fz="xs">
        <Table.Thead>
          <Table.Tr bg="gray.0">
            <Table.Th scope="col">Sample</Table.Th>
            {corner.features.map((feature, column) => (
              <Table.Th key={column} scope="col" ta="right" title={feature}>
                {feature}
              </Table.Th>
            ))}
            {more > 0 && (
              <Table.Td c="dimmed" ta="right">
                + {number(more)} more
              </Table.Td>
            )}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {corner.samples.slice(0, CORNER_ROWS).map((sample, row) => (
            <Table.Tr key={sample}>
              <Table.Th scope="row" title={sample}>
                {short_ids[row] ?? sample}
              </Table.Th>
              {corner.values[row]?.map((value, column) => (
                <Table.Td key={column} ta="right">
                  {value ?? "missing"}
                </Table.Td>
              ))}
              {more > 0 && <Table.Td />}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

function levels({ numeric, levels, n_levels }: Api<"Annotation">): string {
  if (n_levels > 4) return numeric ? "numbers" : count(n_levels, "value");
  return levels.map(({ value, count }) => `${value} (${count})`).join(", ");
}

export function Annotations({ preview: { annotations, feature_annotations, controls } }: Props) {
  return (
    <div className="wrap">
      <Text size="sm" fw={600}>
        {annotations.length ? count(annotations.length, "sample annotation") : "No sample annotations"}
      </Text>
      <Spoiler
        maxHeight={62}
        showLabel="Show all"
        hideLabel="Show fewer"
        styles={{ control: { fontSize: "var(--mantine-font-size-sm)" } }}
      >
        {annotations.map((annotation) => (
          <Text key={annotation.name} size="sm" truncate>
            {annotation.name}:{" "}
            <Text span inherit c="dimmed">
              {levels(annotation)}
              {annotation.n_missing > 0 && `; ${annotation.n_missing} missing`}
            </Text>
          </Text>
        ))}
      </Spoiler>
      {!annotations.length && (
        <Text size="sm" c="dimmed">
          With some, the groups are tested against diagnosis, batch or survival.
        </Text>
      )}
      {feature_annotations.length > 0 && (
        <Text size="sm" c="dimmed" mt={4}>
          Describing the features, and not clustered: {feature_annotations.map(({ name }) => name).join(", ")}.
        </Text>
      )}
      {controls.length > 0 && (
        <Text size="sm" c="dimmed" mt={4}>
          {count(controls.length, "quality control or blank", "quality controls or blanks")} will be left out, unless
          you keep controls under More options.
        </Text>
      )}
    </div>
  );
}
