import { Stack } from "@mantine/core";
import type { Api } from "../api/client";
import { Disclosure } from "../components/Disclosure";
import { Notices } from "../components/Notices";
import { Reading } from "../dataset/Reading";
import type { Corrections } from "../dataset/useCorrections";
import type { Schema } from "../form/schema";
import { label, shape } from "../words";

interface Props {
  datasets: Api<"Dataset">[];
  names: string[];
  model: Schema;
  correctionsOf: (dataset: Api<"Dataset">) => Corrections;
}

/** How each data set of a comparison was read. */
export function ChosenDatasets({ datasets, names, model, correctionsOf }: Props) {
  return datasets.map((dataset, index) => (
    <Stack key={dataset.id} gap={4}>
      <Disclosure label={`${names[index]}: read as ${shape(dataset)}, ${label(dataset.preview.kind).toLowerCase()}`}>
        <Reading
          title={`The reading of ${names[index]}`}
          dataset={dataset}
          model={model}
          corrections={correctionsOf(dataset)}
        />
      </Disclosure>
      <Notices notices={dataset.preview.reading.notices} />
    </Stack>
  ));
}
