import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { useFinished } from "../analysis/context";
import { Dialog } from "../components/Dialog";
import { Form } from "../components/Form";
import { Problem } from "../components/Notices";
import { Swatch } from "../components/Swatch";
import { useDisplay } from "./useDisplay";

/** Names the groups at the k on show. `first` is the one to start at. */
export function NameGroups({ first, onClose }: { first: number; onClose: () => void }) {
  const { analysis, k } = useFinished();
  const { names: all = {} } = analysis.display;
  const [names, setNames] = useState(all[k] ?? {});
  const change = useDisplay(analysis);
  return (
    <Dialog title={`Name the ${k} groups`} onClose={onClose}>
      <Form onSubmit={() => change.mutate({ names: { ...all, [k]: names } }, { onSuccess: onClose })}>
        <Stack gap="sm">
          <Text size="sm" c="dimmed">
            The names go into every figure, table and file at this number of groups.
          </Text>
          {Array.from({ length: k }, (_, index) => index + 1).map((group) => (
            <TextInput
              key={group}
              aria-label={`Name of group ${group}`}
              placeholder={`Group ${group}`}
              leftSection={<Swatch group={group} />}
              maxLength={60}
              data-autofocus={group === first || undefined}
              value={names[group] ?? ""}
              onChange={({ target }) => setNames({ ...names, [group]: target.value })}
            />
          ))}
          <Problem error={change.error} />
          <Group justify="flex-end">
            <Button type="submit" loading={change.isPending}>
              Save
            </Button>
          </Group>
        </Stack>
      </Form>
    </Dialog>
  );
}
