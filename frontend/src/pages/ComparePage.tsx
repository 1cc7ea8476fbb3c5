import { SimpleGrid, Stack } from "@mantine/core";
import { useQueries, useQuery } from "@tanstack/react-query";
import { body, client, type Api } from "../api/client";
import { datasetQuery, datasetsQuery, modelsQuery, type Models } from "../api/queries";
import { classesIn, KnownClasses } from "../compare/KnownClasses";
import { Vary } from "../compare/Vary";
import { Card } from "../components/Card";
import { Disclosure } from "../components/Disclosure";
import { Loaded } from "../components/Loaded";
import { PageTitle } from "../components/PageTitle";
import { choicesIn } from "../dataset/choices";
import { ChosenDataset } from "../dataset/ChosenDataset";
import { AddDataset, HeldDatasets } from "../dataset/DatasetChoice";
import { toldApart } from "../dataset/toldApart";
import { useCorrections } from "../dataset/useCorrections";
import { KRange } from "../form/KRange";
import { Fields, GroupedFields } from "../form/Options";
import { RadioCards } from "../form/RadioCards";
import { RunForm } from "../form/RunForm";
import { BY_LAYER, changed, complaints } from "../form/schema";
import { useDraft } from "../form/useKept";
import { useEarlier } from "../jobs/useEarlier";
import { useSubmit } from "../jobs/useSubmit";
import { count } from "../words";

type Grid = Api<"Grid">;

const PRESETS: Record<NonNullable<Grid["preset"]> | "own", { title: string; text: string }> = {
  methods: { title: "Methods", text: "Consensus clustering, fuzzy c-means and CWFCM." },
  distances: { title: "Distances and weights", text: "Each distance with each weighting of the features." },
  reductions: {
    title: "Merging replicates",
    text: "Each way to merge replicates, and none, at each number of groups.",
  },
  starts: { title: "Starting points", text: "How many iterations fuzzy c-means takes from each start." },
  noise: { title: "Added noise", text: "How errors grow as noise is added. Needs known classes." },
  own: { title: "Your own grid", text: "Pick the options to vary. Every combination is run." },
};

export function ComparePage() {
  const models = useQuery(modelsQuery);
  const earlier = useEarlier("comparisons");
  return (
    <Stack maw={1040} mx="auto">
      <PageTitle
        title="Compare methods"
        text="Run several ways of clustering side by side, and score them against classes that you know."
      />
      <Loaded query={models}>
        {(schemas) =>
          !earlier.isLoading && <GridForm key={earlier.data?.id} schemas={schemas} earlier={earlier.data} />
        }
      </Loaded>
    </Stack>
  );
}

function GridForm({ schemas, earlier }: { schemas: Models; earlier?: Api<"Comparison"> }) {
  const [ids, setIds] = useDraft("datasets", earlier?.dataset_ids ?? []);
  const [grid, setGrid] = useDraft<Grid>("grid", earlier?.grid ?? { preset: "methods" });
  const { preset, vary = {}, options = {}, labels } = grid;
  const datasets = useQueries({ queries: ids.map(datasetQuery) }).flatMap(({ data }) => data ?? []);
  const all = useQuery(datasetsQuery).data ?? [];
  const names = datasets.map(({ id, name }) => toldApart(all)[all.findIndex((other) => other.id === id)] ?? name);
  const { correctionsOf, obstacles: unread } = useCorrections(datasets, schemas.ReadOptions);
  const choices = choicesIn(...datasets.map(({ preview }) => preview));
  const isScored = datasets.some((dataset) => classesIn(dataset, labels));
  const submission = useSubmit("comparisons", () => {
    const shown = { ...grid, labels: isScored ? labels : null, options: changed(schemas.Spec, options) };
    const request = { dataset_ids: datasets.map(({ id }) => id), grid: changed(schemas.Grid, shown) };
    return body(
      client.POST("/api/v1/comparisons", { body: { ...request, dataset_names: names, name: earlier?.name } }),
    );
  });
  const unscored = names.filter((_, index) => isScored && !classesIn(datasets[index]!, labels));
  const obstacles = [
    ...(datasets.length ? unread : ["Choose at least one data set."]),
    ...(preset || Object.keys({ ...vary, ...grid.specs }).length ? [] : ["Choose an option to vary."]),
    ...unscored.map((name) => `Choose the known classes in ${name}.`),
    ...complaints(schemas.Grid, grid),
    ...complaints(schemas.Spec, options),
  ];

  return (
    <Stack>
      <Card title="1. Choose data sets" caption="With several, the methods are also ranked across them.">
        <HeldDatasets ids={ids} onChange={setIds} />
        <AddDataset label="Upload a table" withExamples ids={ids} onChange={setIds} />
        {datasets.map((dataset, index) => (
          <ChosenDataset
            key={dataset.id}
            dataset={dataset}
            name={names[index]}
            model={schemas.ReadOptions}
            corrections={correctionsOf(dataset)}
          />
        ))}
      </Card>
      <RunForm
        label="Run comparison"
        summary={`${PRESETS[preset ?? "own"].title}, on ${count(datasets.length, "data set")}.`}
        obstacles={obstacles}
        submission={submission}
      >
        <Card title="2. Choose what to compare">
          <RadioCards
            label="Compare"
            cards={PRESETS}
            value={preset ?? "own"}
            onChange={(chosen) => setGrid({ ...grid, vary: {}, preset: chosen === "own" ? null : chosen })}
          />
          {!preset && <Vary spec={schemas.Spec} value={vary} onChange={(next) => setGrid({ ...grid, vary: next })} />}
          <KnownClasses
            datasets={datasets}
            names={names}
            labels={labels}
            onChange={(next) => setGrid({ ...grid, labels: next })}
          />
          <Fields names={["noise", "repeats"]} model={schemas.Grid} values={grid} onChange={setGrid} />
          <Disclosure label="Options for every run">
            <Stack gap="lg">
              <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} spacing="lg">
                <KRange
                  schema={schemas.Spec.properties?.k ?? {}}
                  value={options.k}
                  onChange={(k) => setGrid({ ...grid, options: { ...options, k } })}
                />
              </SimpleGrid>
              <GroupedFields
                except={["k", "nulls", ...BY_LAYER]}
                model={schemas.Spec}
                values={options}
                onChange={(next) => setGrid({ ...grid, options: next })}
                choices={choices}
              />
            </Stack>
          </Disclosure>
        </Card>
      </RunForm>
    </Stack>
  );
}
