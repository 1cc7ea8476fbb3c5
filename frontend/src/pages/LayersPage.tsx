import { Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useLocation, useSearchParams } from "react-router";
import { datasetQuery, modelsQuery } from "../api/queries";
import { Loaded } from "../components/Loaded";
import { Introduction } from "../setup/Introduction";
import { useEarlier } from "../jobs/useEarlier";
import { LayersSetup } from "../layers/LayersSetup";

export function LayersPage() {
  const [address] = useSearchParams();
  const { search } = useLocation();
  const of = address.get("of") ?? "";
  const source = useQuery({ ...datasetQuery(of), enabled: !!of });
  const models = useQuery(modelsQuery);
  const earlier = useEarlier("analyses");
  return (
    <Stack maw={1040} mx="auto">
      <Introduction
        title={source.data?.name ?? "Several layers"}
        text="Cluster the same samples on several tables at once, such as expression, methylation and protein."
        dataset={source.data}
        earlier={earlier.data}
      />
      <Loaded query={models}>
        {(schemas) =>
          !earlier.isLoading &&
          !source.isLoading && (
            <LayersSetup
              key={search}
              ids={address.getAll("layer")}
              name={source.data?.name}
              schemas={schemas}
              earlier={earlier.data}
            />
          )
        }
      </Loaded>
    </Stack>
  );
}
