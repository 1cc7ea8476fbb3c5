import { Stack } from "@mantine/core";
import { useQueries } from "@tanstack/react-query";
import type { Api } from "../api/client";
import { datasetQuery, type Models } from "../api/queries";
import { Card } from "../components/Card";
import { Disclosure } from "../components/Disclosure";
import { Problem } from "../components/Notices";
import { ChosenDataset } from "../dataset/ChosenDataset";
import { AddDataset, HeldDatasets } from "../dataset/DatasetChoice";
import { SpecForm } from "../setup/SpecForm";
import { useCorrections } from "../dataset/useCorrections";
import { changed, complaints, type Schema } from "../form/schema";
import { useDraft } from "../form/useKept";
import { count } from "../words";
import { LayerRow, type Layer } from "./LayerRow";
import { Overlap, useOverlap } from "./Overlap";

interface Props {
  ids: string[];
  /** Of the study that they came out of. */
  name?: string;
  schemas: Models;
  earlier?: Api<"Analysis">;
}

type Named = Layer & { name: string };

/** A layer may well spell ids in its own way, and lack some samples. The overlap says so once. */
const NO_NEWS = ["annotations_loose", "annotations_unmatched"];

/** As the server lists them, so that a name is not said twice. */
const LIST = new Intl.ListFormat("en-GB");

const layersOf = ({ dataset_ids, dataset_names, spec }: Api<"Analysis">): Layer[] =>
  dataset_names.map((name, index) => ({
    id: dataset_ids[index]!,
    name,
    weight: spec.layer_weights?.[name],
    options: spec.layer_options?.[name],
  }));

const isWeighted = ({ weight = "" }: Layer) => weight !== "";

function specOf(layers: Named[], model: Schema) {
  const options = layers.map(({ name, options = {} }) => [name, changed(model, options)] as const);
  return {
    layer_weights: Object.fromEntries(layers.filter(isWeighted).map(({ name, weight }) => [name, Number(weight)])),
    layer_options: Object.fromEntries(options.filter(([, own]) => Object.keys(own).length)),
  };
}

const faultsOf = (layers: Named[], model: Schema) =>
  layers.flatMap((layer, index) => [
    ...(layers.findIndex(({ name }) => name === layer.name) < index ? [`Two layers are named ${layer.name}.`] : []),
    ...(isWeighted(layer) && !(Number(layer.weight) > 0) ? [`The weight of ${layer.name} must be above 0.`] : []),
    ...complaints(model, layer.options ?? {}).map((complaint) => `In ${layer.name}, ${complaint}`),
  ]);

/** Everything between choosing several layers and their joint run. */
export function LayersSetup({ ids, name, schemas, earlier }: Props) {
  const [layers, setLayers] = useDraft<Layer[]>("layers", earlier ? layersOf(earlier) : ids.map((id) => ({ id })));
  const queries = useQueries({ queries: layers.map(({ id }) => datasetQuery(id)) });
  const rows = layers.flatMap((layer, index) => {
    const dataset = queries[index]?.data;
    return dataset ? { layer, dataset, name: layer.name?.trim() || dataset.layer_name } : [];
  });
  const datasets = rows.map(({ dataset }) => dataset);
  const named = rows.map(({ layer, name }) => ({ ...layer, name }));
  const names = named.map(({ name }) => name);
  const { correctionsOf, obstacles } = useCorrections(datasets, schemas.ReadOptions);
  const overlap = useOverlap(datasets, names);
  const matched = rows.length > 1 && overlap.data;
  const chosen = layers.map(({ id }) => id);
  const choose = (next: string[]) => setLayers(next.map((id) => layers.find((layer) => layer.id === id) ?? { id }));
  const isLoading = queries.some((query) => query.isLoading);

  return (
    <Stack>
      <Card
        title="1. Check the layers"
        caption="Each is read and prepared on its own terms, and counts equally unless you weight it. Samples are matched by id, and one that lacks a layer is kept."
        aria-busy={isLoading}
      >
        {rows.map(({ layer, dataset, name }) => (
          <LayerRow
            key={layer.id}
            {...{ layer, dataset, name }}
            model={schemas.Spec}
            onChange={(next) => setLayers(layers.map((other) => (other === layer ? next : other)))}
            onRemove={() => setLayers(layers.filter((other) => other !== layer))}
          >
            <ChosenDataset
              dataset={dataset}
              name={dataset.layer ?? dataset.name}
              quiet={NO_NEWS}
              model={schemas.ReadOptions}
              corrections={correctionsOf(dataset)}
            />
          </LayerRow>
        ))}
        <Problem error={queries.find(({ error }) => error)?.error ?? null} />
        <AddDataset label="Upload a layer" ids={chosen} onChange={choose} />
        <Disclosure label="Choose layers from your data sets">
          <HeldDatasets ids={chosen} onChange={choose} />
        </Disclosure>
        {rows.length > 1 && <Overlap query={overlap} />}
      </Card>
      <SpecForm
        datasets={datasets}
        layers={{ names, spec: specOf(named, schemas.Spec) }}
        name={name ?? LIST.format(names)}
        summary={`${count(rows.length, "layer")}${matched ? ` of ${count(matched.samples, "sample")}` : ""}`}
        model={schemas.Spec}
        earlier={earlier}
        obstacles={[
          ...(isLoading || rows.length < 2 ? ["Choose at least two layers."] : obstacles),
          ...faultsOf(named, schemas.Spec),
        ]}
      />
    </Stack>
  );
}
