import { Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { body, client, type Api } from "../api/client";
import { Loaded } from "../components/Loaded";
import { Notices } from "../components/Notices";
import { DataTable } from "../tables/DataTable";

const MOST_PATTERNS = 8;

/** How the samples of these layers match up. A corrected reading may change that. */
export function useOverlap(datasets: Api<"Dataset">[], names: string[]) {
  const [request] = useDebouncedValue(
    JSON.stringify({ dataset_ids: datasets.map(({ id }) => id), layer_names: names }),
    300,
  );
  const asked = JSON.parse(request) as { dataset_ids: string[]; layer_names: string[] };
  return useQuery({
    queryKey: ["overlap", request, datasets.map(({ preview }) => preview.reading)],
    queryFn: ({ signal }) => body(client.POST("/api/v1/overlap", { body: asked, signal })),
    enabled: asked.dataset_ids.length > 1,
    placeholderData: keepPreviousData,
  });
}

export function Overlap({ query }: { query: ReturnType<typeof useOverlap> }) {
  return (
    <Loaded query={query} height={80}>
      {({ words, problem, layers, patterns }) => {
        // By place, since a layer may have any name.
        const headings = { n: "Samples", ...Object.fromEntries(layers.map(({ name }) => name).entries()) };
        const rows = patterns.slice(0, MOST_PATTERNS).map((pattern) => ({
          n: pattern.samples,
          ...Object.fromEntries(layers.map(({ name }) => pattern.layers.includes(name) || null).entries()),
        }));
        return (
          <Stack gap="xs">
            <Text size="sm" fw={600} role="status">
              {words}
            </Text>
            <Notices notices={problem ? [{ message: problem }] : []} />
            {patterns.length > 1 && (
              <DataTable
                title="Which samples have which layers"
                columns={["n", ...Object.keys(layers)]}
                headings={headings}
                rows={rows}
              />
            )}
          </Stack>
        );
      }}
    </Loaded>
  );
}
