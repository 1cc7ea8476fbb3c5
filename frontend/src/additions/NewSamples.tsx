import { Button, Group, SimpleGrid, Text } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import { useFinished } from "../analysis/context";
import { datasetQuery, type Models } from "../api/queries";
import { Card } from "../components/Card";
import { Problem } from "../components/Notices";
import { ChosenDataset } from "../dataset/ChosenDataset";
import { useCorrections } from "../dataset/useCorrections";
import { useKept } from "../form/useKept";
import { NewTable } from "./NewTable";
import { useNewCohort } from "./useNewCohort";

/** Where an analysis has no layers, its one table goes by this name. */
const ONLY = "";

/** The owner's form for new samples and second cohorts. */
export function NewSamples({ schemas }: { schemas: Models }) {
  const { analysis, result, k } = useFinished();
  const { layers = [] } = result;
  const [ids, setIds] = useKept<Record<string, string | undefined>>(`${analysis.created_at} new samples`, {});
  const given = Object.entries(ids).flatMap(([layer, id]) => (id ? { layer, id } : []));
  const datasets = useQueries({ queries: given.map(({ id }) => datasetQuery(id)) }).flatMap(({ data }) => data ?? []);
  const { correctionsOf, obstacles } = useCorrections(datasets, schemas.ReadOptions);
  const add = useNewCohort();
  const button = (kind: "prediction" | "validation") => ({
    disabled: !given.length || obstacles.length > 0 || add.isPending,
    loading: add.isPending && add.variables.kind === kind,
    onClick: () =>
      add.mutate(
        { kind, dataset_ids: given.map(({ id }) => id), dataset_names: given.map(({ layer }) => layer) },
        { onSuccess: () => setIds({}) },
      ),
  });
  return (
    <Card
      title="New samples, or a second cohort"
      caption={`Each new sample is placed in the nearest of the ${k} groups, which stay as they are. A second cohort also shows whether each group replicates.${layers.length ? " Any of the layers will do." : ""}`}
    >
      <SimpleGrid minColWidth={280} autoFlow="auto-fit" style={{ alignItems: "start" }}>
        {(layers.length ? layers : [ONLY]).map((layer) => (
          <NewTable
            key={layer}
            layer={layer || undefined}
            id={ids[layer]}
            onChange={(id) => setIds((all) => ({ ...all, [layer]: id }))}
          />
        ))}
      </SimpleGrid>
      {datasets.map((dataset, index) => (
        <ChosenDataset key={index} dataset={dataset} model={schemas.ReadOptions} corrections={correctionsOf(dataset)} />
      ))}
      {datasets.length > 0 && datasets.every(({ preview }) => !preview.annotations.length) && (
        <Text size="sm" c="dimmed">
          To test survival or a diagnosis in these samples too, open the reading above and add their annotations.
        </Text>
      )}
      <Group gap="xs">
        <Button {...button("prediction")}>Assign to the groups</Button>
        <Button {...button("validation")}>Test whether the groups replicate</Button>
        <Text size="sm" fw={600} role="status">
          {obstacles.join(" ")}
        </Text>
      </Group>
      <Problem error={add.error} />
    </Card>
  );
}
