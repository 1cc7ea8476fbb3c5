import { Button, Checkbox, Group, Menu, SimpleGrid, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import type { Api } from "../api/client";
import { cache, datasetsQuery, examplesQuery } from "../api/queries";
import { Dialog } from "../components/Dialog";
import { Upload } from "../dataset/Upload";
import { useExample } from "../dataset/useExample";
import { date, shape } from "../words";
import { toldApart } from "./words";

export function DatasetChoice({ ids, onChange }: { ids: string[]; onChange: (ids: string[]) => void }) {
  const datasets = useQuery(datasetsQuery).data ?? [];
  const examples = useQuery(examplesQuery).data ?? [];
  const names = toldApart(datasets);
  const [uploading, upload] = useDisclosure();

  function add({ id }: Api<"Dataset">) {
    upload.close();
    onChange([...new Set([...ids, id])]);
    void cache.invalidateQueries({ ...datasetsQuery, exact: true });
  }
  const example = useExample(add);

  return (
    <>
      {datasets.length ? (
        <Checkbox.Group aria-label="Data sets" value={ids} onChange={onChange}>
          <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }}>
            {datasets.map((dataset, index) => (
              <Checkbox
                key={dataset.id}
                className="wrap"
                value={dataset.id}
                label={names[index]}
                description={`${shape(dataset)} · ${date(dataset.created_at)}`}
              />
            ))}
          </SimpleGrid>
        </Checkbox.Group>
      ) : (
        <Text size="sm">You have no data sets yet.</Text>
      )}
      <Group gap="xs">
        <Button variant="default" onClick={upload.open}>
          Upload a table
        </Button>
        <Menu position="bottom-start">
          <Menu.Target>
            <Button variant="default" loading={example.isPending} rightSection={<ChevronDown size={16} />}>
              Add an example
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            {examples.map(({ name, title }) => (
              <Menu.Item key={name} onClick={() => example.mutate(name)}>
                {title}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </Group>
      {uploading && (
        <Dialog title="Upload a table" size={860} onClose={upload.close}>
          <Upload onRead={add} />
        </Dialog>
      )}
    </>
  );
}
