import { Stack } from "@mantine/core";
import type { Api } from "../api/client";
import type { Models } from "../api/queries";
import { Reading } from "../dataset/Reading";
import { useCorrections } from "../dataset/useCorrections";
import { shape } from "../words";
import { SpecForm } from "./SpecForm";

interface Props {
  dataset: Api<"Dataset">;
  schemas: Models;
  earlier?: Api<"Analysis">;
}

/** Everything between an upload and its run. */
export function Setup({ dataset, schemas, earlier }: Props) {
  const { correctionsOf, obstacles } = useCorrections([dataset], schemas.ReadOptions);
  return (
    <Stack>
      <Reading
        title="1. Check the reading"
        dataset={dataset}
        model={schemas.ReadOptions}
        corrections={correctionsOf(dataset)}
      />
      <SpecForm
        datasets={[dataset]}
        name={dataset.name}
        summary={shape(dataset)}
        model={schemas.Spec}
        earlier={earlier}
        obstacles={obstacles}
      />
    </Stack>
  );
}
