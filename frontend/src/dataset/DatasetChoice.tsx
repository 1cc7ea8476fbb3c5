import { Button, Checkbox, Group, Menu, SimpleGrid, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import type { Api } from "../api/client";
import { datasetsQuery, examplesQuery, keepDataset } from "../api/queries";
import { Dialog } from "../components/Dialog";
import { date, shape } from "../words";
import { toldApart } from "./toldApart";
import { Upload } from "./Upload";
import { useExample } from "./useExample";

interface Props {
  ids: string[];
  onChange: (ids: string[]) => void;
}

/** A tick for each of the user's data sets. */
export function HeldDatasets({ ids, onChange }: Props) {
  const datasets = useQuery(datasetsQuery).data ?? [];
  const names = toldApart(datasets);
  if (!datasets.length) return <Text size="sm">You have no data sets yet.</Text>;
  return (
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
  );
}

export function AddDataset({ label, withExamples, ids, onChange }: Props & { label: string; withExamples?: boolean }) {
  const examples = useQuery(examplesQuery).data ?? [];
  const [uploading, upload] = useDisclosure();

  function add(dataset: Api<"Dataset">) {
    void keepDataset(dataset);
    upload.close();
    onChange([...new Set([...ids, dataset.id])]);
  }
  const example = useExample(add);

  return (
    <Group gap="xs">
      <Button variant="default" onClick={upload.open}>
        {label}
      </Button>
      {withExamples && (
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
      )}
      {uploading && (
        <Dialog title={label} size={860} onClose={upload.close}>
          <Upload onRead={add} />
        </Dialog>
      )}
    </Group>
  );
}
