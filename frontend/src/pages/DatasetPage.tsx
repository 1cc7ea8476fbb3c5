import { Alert, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Lightbulb } from "lucide-react";
import { useParams, useSearchParams } from "react-router";
import type { Api } from "../api/client";
import { datasetQuery, examplesQuery, jobQuery, modelsQuery } from "../api/queries";
import { Loaded } from "../components/Loaded";
import { PageTitle } from "../components/PageTitle";
import { Setup } from "../dataset/Setup";

export function DatasetPage() {
  const { id = "" } = useParams();
  const from = useSearchParams()[0].get("from") ?? "";
  const query = useQuery(datasetQuery(id));
  const models = useQuery(modelsQuery);
  const earlier = useQuery({ ...jobQuery<Api<"Analysis">>("analyses", from), enabled: !!from });
  const example = useQuery(examplesQuery).data?.find(({ name }) => name === query.data?.example);
  return (
    <Loaded query={query}>
      {(dataset) => (
        <Stack maw={1040} mx="auto">
          <PageTitle
            title={dataset.name}
            text={
              earlier.data
                ? `Starting from the options of “${earlier.data.name}”.`
                : (example?.description ?? "Check that it was read as you meant it, then run.")
            }
          />
          {example && (
            <Alert role="note" icon={<Lightbulb size={18} />} py="sm">
              <b>What to expect.</b> {example.expect}
              <Text size="xs" c="dimmed" mt={2}>
                Source: {example.source}. Licence: {example.licence}.
              </Text>
            </Alert>
          )}
          <Loaded query={models}>
            {(schemas) =>
              !earlier.isLoading && <Setup key={from} dataset={dataset} schemas={schemas} earlier={earlier.data} />
            }
          </Loaded>
        </Stack>
      )}
    </Loaded>
  );
}
