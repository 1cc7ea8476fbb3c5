import { Button, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import { Link, useParams } from "react-router";
import { datasetQuery, modelsQuery } from "../api/queries";
import { Loaded } from "../components/Loaded";
import { Introduction } from "../setup/Introduction";
import { Setup } from "../setup/Setup";
import { useEarlier } from "../jobs/useEarlier";
import { LayerOffer } from "../layers/LayerOffer";
import { layersLink } from "../layers/useLayers";

export function DatasetPage() {
  const { id = "" } = useParams();
  const query = useQuery(datasetQuery(id));
  const models = useQuery(modelsQuery);
  const earlier = useEarlier("analyses");
  return (
    <Loaded query={query}>
      {(dataset) => (
        <Stack maw={1040} mx="auto">
          <Introduction
            title={dataset.name}
            text="Check that it was read as you meant it, then run."
            dataset={dataset}
            earlier={earlier.data}
          >
            <Button component={Link} to={layersLink([dataset])} variant="default" leftSection={<Layers size={16} />}>
              Add another layer
            </Button>
          </Introduction>
          <LayerOffer dataset={dataset} />
          <Loaded query={models}>
            {(schemas) =>
              !earlier.isLoading && (
                <Setup key={`${id} ${earlier.data?.id}`} dataset={dataset} schemas={schemas} earlier={earlier.data} />
              )
            }
          </Loaded>
        </Stack>
      )}
    </Loaded>
  );
}
