import { Alert, Button, Stack } from "@mantine/core";
import { Layers } from "lucide-react";
import type { Api } from "../api/client";
import { count, some } from "../words";
import { useLayers } from "./useLayers";

const MOST_NAMED = 8;

/** For a study or a folder that holds several layers, of which the data set is one. */
export function LayerOffer({ dataset }: { dataset: Api<"Dataset"> }) {
  const { layers } = dataset.preview.reading;
  const open = useLayers();
  if (layers.length < 2 || dataset.layer) return null;
  return (
    <Alert role="note" title={`Your files hold ${count(layers.length, "layer")}`} icon={<Layers size={18} />}>
      <Stack gap="sm" align="flex-start" className="wrap">
        They are {some(layers, MOST_NAMED)}. Below is one of them, to analyse alone. Sheet, under Correct the reading,
        picks another.
        <Button loading={open.isPending} onClick={() => open.mutate(dataset)}>
          Analyse the layers together
        </Button>
      </Stack>
    </Alert>
  );
}
