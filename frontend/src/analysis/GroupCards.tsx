import { ActionIcon, Button, Group, Paper, SimpleGrid, Skeleton, Text, Title, UnstyledButton } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Pencil, Split } from "lucide-react";
import { useState } from "react";
import { at, body, client } from "../api/client";
import { tableQuery, type TableQuery } from "../api/queries";
import { Problem } from "../components/Notices";
import { Swatch } from "../components/Swatch";
import { NameGroups } from "../display/NameGroups";
import { rerunLink } from "../jobs/links";
import { useSubmit } from "../jobs/useSubmit";
import { count, featureTitle, groupTitle, percent, unit } from "../words";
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
  const { result, savedK } = useFinished();
  // Samples along a gradient are not shown in groups until the user asks for some.
  return (result.outcome !== "continuum" || savedK) && <Cards />;
}

function Cards() {
  const { analysis, result, contents, k } = useFinished();
  const [naming, setNaming] = useState<number>();
  // What another k said of a group of the same number must not be shown meanwhile.
  const fresh = (name: string, query: TableQuery) => ({
    ...tableQuery(analysis.id, name, { k, ...query }),
    placeholderData: undefined,
    enabled: contents.tables.some((table) => table.name === name),
  });
  const top = useQuery(fresh("markers", { per_cluster: NAMED, limit: NAMED * k }));
  const groups = useQuery(fresh("groups", { limit: k }));
  const markers = (top.data?.rows as Marker[] | undefined)?.filter(
    ({ effect, fdr }) => effect > 0 && fdr < SIGNIFICANT,
  );
  const recluster = useSubmit("analyses", (cluster: number) =>
    body(client.POST("/api/v1/analyses/{id}/recluster", { ...at(analysis.id), body: { k, cluster } })),
  );
  return (
    <>
      <SimpleGrid minColWidth={250} autoFlow="auto-fit" aria-busy={top.isLoading || groups.isLoading}>
        {result.sizes[k]?.map((size, index) => {
          const group = index + 1;
          const title = groupTitle(analysis, k, group);
          const processes = groups.data?.rows[index]?.top_processes as string | undefined;
          return (
            <Paper key={group} component="section" aria-label={title} withBorder p="md" miw={0}>
              <Group gap={4} wrap="nowrap" align="flex-start">
                <Title order={2} size="h3">
                  <Swatch group={group} />
                  {title}
                </Title>
                {analysis.mine && (
                  <ActionIcon
                    variant="subtle"
                    color="gray"
                    size={24}
                    aria-label={`Name group ${group}`}
                    title="Name this group"
                    onClick={() => setNaming(group)}
                  >
                    <Pencil size={13} />
                  </ActionIcon>
                )}
                {rerunLink(analysis) && size >= FEWEST_TO_SPLIT && (
                  <Button
                    variant="subtle"
                    size="compact-xs"
                    h={24}
                    ml="auto"
                    flex="none"
                    leftSection={<Split size={13} />}
                    aria-label={`Subgroups of group ${group}`}
                    title="Analyse this group's samples on their own"
                    loading={recluster.isPending && recluster.variables === group}
                    onClick={() => recluster.start(group)}
                  >
                    Subgroups
                  </Button>
                )}
              </Group>
              <Text size="sm" c="dimmed">
                {count(size, unit(result))} · {percent(size / result.n_samples)}
              </Text>
              {markers ? (
                <Markers markers={markers.filter(({ cluster }) => cluster === group)} />
              ) : (
                top.isLoading && <Skeleton h={45} mt="xs" />
              )}
              {processes && (
                <Text size="xs" mt="xs" className="wrap">
                  <Text span inherit c="dimmed">
                    Raised processes:{" "}
                  </Text>
                  {processes}
                </Text>
              )}
            </Paper>
          );
        })}
      </SimpleGrid>
      <Problem error={recluster.error ?? top.error} />
      {naming && <NameGroups first={naming} onClose={() => setNaming(undefined)} />}
    </>
  );
}

function Markers({ markers }: { markers: Marker[] }) {
  const { result, showDetail } = useFinished();
  const titled = markers.map(({ feature, name }) => ({ feature, name: featureTitle(result, feature, name) }));
  return (
    <>
      <Text size="xs" c="dimmed" mt="xs" mb={4}>
        {markers.length ? "Marked by" : "No feature is clearly raised in this group."}
      </Text>
      <Group gap={4}>
        {titled.map(({ feature, name }) => (
          <UnstyledButton
            key={feature}
            className="marker"
            title={name}
            onClick={() => showDetail({ kind: "feature", id: feature, name })}
          >
            {name}
          </UnstyledButton>
        ))}
      </Group>
    </>
  );
}
