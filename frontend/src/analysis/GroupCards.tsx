import { Button, Group, Paper, SimpleGrid, Skeleton, Text, Title, UnstyledButton } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Split } from "lucide-react";
import { at, body, client } from "../api/client";
import { tableQuery } from "../api/queries";
import { Problem } from "../components/Notices";
import { Swatch } from "../components/Swatch";
import { useSubmit } from "../jobs/useSubmit";
import { count, percent, unit } from "../words";
import { useFinished } from "./context";

interface Marker {
  cluster: number;
  feature: string;
  name: string;
  effect: number;
  fdr: number;
}

const FEWEST_TO_SPLIT = 4;
const NAMED = 3;
const SIGNIFICANT = 0.05;

/** Each group's size and strongest markers. */
export function GroupCards() {
  const { analysis, result, k } = useFinished();
  const top = useQuery({
    ...tableQuery(analysis.id, "markers", { k, per_cluster: NAMED, limit: NAMED * k }),
    placeholderData: undefined,
  });
  const markers = (top.data?.rows as Marker[] | undefined)?.filter(
    ({ effect, fdr }) => effect > 0 && fdr < SIGNIFICANT,
  );
  const recluster = useSubmit("analyses", (cluster: number) =>
    body(client.POST("/api/v1/analyses/{id}/recluster", { ...at(analysis.id), body: { k, cluster } })),
  );
  return (
    <>
      <SimpleGrid minColWidth={250} autoFlow="auto-fit" aria-busy={top.isPending}>
        {result.sizes[k]?.map((size, index) => {
          const group = index + 1;
          return (
            <Paper key={group} component="section" aria-label={`Group ${group}`} withBorder p="md" miw={0}>
              <Group justify="space-between" wrap="nowrap" align="flex-start">
                <div>
                  <Title order={2} size="h3">
                    <Swatch group={group} />
                    Group {group}
                  </Title>
                  <Text size="sm" c="dimmed">
                    {count(size, unit(result))} · {percent(size / result.n_samples)}
                  </Text>
                </div>
                {analysis.dataset_id && size >= FEWEST_TO_SPLIT && (
                  <Button
                    variant="subtle"
                    size="compact-xs"
                    h={24}
                    leftSection={<Split size={13} />}
                    aria-label={`Subgroups of group ${group}`}
                    title="Analyse this group's samples on their own"
                    disabled={recluster.isPending}
                    loading={recluster.isPending && recluster.variables === group}
                    onClick={() => recluster.start(group)}
                  >
                    Subgroups
                  </Button>
                )}
              </Group>
              {markers ? (
                <Markers markers={markers.filter(({ cluster }) => cluster === group)} />
              ) : (
                <Skeleton h={45} mt="xs" animate={top.isPending} />
              )}
            </Paper>
          );
        })}
      </SimpleGrid>
      <Problem error={recluster.error ?? top.error} />
    </>
  );
}

function Markers({ markers }: { markers: Marker[] }) {
  const { showFeature } = useFinished();
  return (
    <>
      <Text size="xs" c="dimmed" mt="xs" mb={4}>
        {markers.length ? "Marked by" : "No feature is clearly raised in this group."}
      </Text>
      <Group gap={4}>
        {markers.map(({ feature, name }) => (
          <UnstyledButton
            key={feature}
            className="marker"
            title={name}
            onClick={() => showFeature({ id: feature, name })}
          >
            {name}
          </UnstyledButton>
        ))}
      </Group>
    </>
  );
}
