import { Anchor, Button, Group, Paper, SimpleGrid, Stack, Text, Title, UnstyledButton, Loader } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import type { Api } from "../api/client";
import { examplesQuery, keepDataset } from "../api/queries";
import { Loaded } from "../components/Loaded";
import { Upload } from "../dataset/Upload";
import { useExample } from "../dataset/useExample";
import { useLayers } from "../layers/useLayers";

export function HomePage() {
  useDocumentTitle("Subtyper");
  const navigate = useNavigate();
  const examples = useQuery(examplesQuery);
  const first = examples.data?.[0];

  function open(dataset: Api<"Dataset">) {
    void keepDataset(dataset);
    void navigate(`/datasets/${dataset.id}`);
  }
  const layers = useLayers();
  const example = useExample((dataset) =>
    dataset.preview.reading.layers.length > 1 ? layers.mutate(dataset) : open(dataset),
  );
  const opening = (example.isPending || layers.isPending) && example.variables;

  return (
    <Stack gap="xl" maw={1040} mx="auto">
      <Stack align="center" ta="center" gap="sm" mt="xl">
        <Title order={1} fz={{ base: 28, sm: 38 }} lts="-0.02em">
          Do your samples fall into groups?
        </Title>
        <Text size="lg" c="dimmed" maw={660}>
          Drop in a table of expression, mutations, microbes or metabolites. Learn how many groups there are, what marks
          each, and how far to trust them.
        </Text>
      </Stack>
      <Paper withBorder p="lg">
        <Stack>
          <Upload onRead={open} />
          <Text size="sm" c="dimmed">
            Several kinds of data on the same samples?{" "}
            <Anchor component={Link} to="/layers" inherit underline="always">
              Analyse them together, as layers
            </Anchor>
            .
          </Text>
        </Stack>
      </Paper>
      <Stack component="section" aria-labelledby="examples" gap="sm">
        <Group justify="space-between">
          <Title id="examples" order={2}>
            No data to hand?
          </Title>
          <Button variant="default" disabled={!first} onClick={() => first && example.mutate(first.name)}>
            Load an example
          </Button>
        </Group>
        <Loaded query={examples}>
          {(all) => (
            <SimpleGrid cols={{ base: 1, xs: 2, md: 4 }} spacing="sm">
              {all.map(({ name, title, description }) => (
                <UnstyledButton key={name} className="choice" p="md" onClick={() => opening || example.mutate(name)}>
                  <Stack gap={4} component="span">
                    <Text component="span" fw={600} size="sm">
                      {title} {opening === name && <Loader size={12} ml={6} />}
                    </Text>
                    <Text component="span" size="sm" c="dimmed">
                      {description}
                    </Text>
                  </Stack>
                </UnstyledButton>
              ))}
            </SimpleGrid>
          )}
        </Loaded>
      </Stack>
    </Stack>
  );
}
