import { Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { at, body, client, type Api, type Job, type JobKind } from "../api/client";
import { cache } from "../api/queries";
import { CopyField } from "../components/Copy";
import { Dialog } from "../components/Dialog";
import { Form } from "../components/Form";
import { Carried } from "../display/Carried";

export type Kind = JobKind | "datasets";

interface Props {
  kind: Kind;
  item: Pick<Api<"DatasetSummary">, "id" | "name">;
  onClose: () => void;
}

const refreshList = (kind: Kind) => cache.invalidateQueries({ queryKey: [kind], exact: true });

/** The next visit to this id asks the server, and learns that it is gone. */
const forget = (kind: Kind, id: string) => void cache.invalidateQueries({ queryKey: [kind, id], refetchType: "none" });

export function Rename({ kind, item, onClose }: Props) {
  const [name, setName] = useInputState(item.name);
  const rename = useMutation({
    mutationFn: () => body(client.PATCH(`/api/v1/${kind}/{id}`, { ...at(item.id), body: { name: name.trim() } })),
    onSuccess: async (renamed) => {
      cache.setQueryData([kind, item.id], renamed);
      await refreshList(kind);
      onClose();
    },
  });
  return (
    <Dialog onClose={onClose} title="Rename">
      <Form onSubmit={rename.mutate}>
        <TextInput label="Name" data-autofocus maxLength={300} value={name} onChange={setName} />
        <Group justify="flex-end" mt="md">
          <Button type="submit" disabled={!name.trim()} loading={rename.isPending}>
            Save
          </Button>
        </Group>
      </Form>
    </Dialog>
  );
}

const LOST = {
  analyses: "Its results go, and its link stops working. The data set stays in your history until you delete that too.",
  comparisons: "Its tables go, and its link stops working. The data sets stay in your history.",
  datasets:
    "Its files go, and analyses that are still running on it stop. Finished analyses keep their own copy of the data until you delete them too, but can no longer be rerun.",
};

export function Delete({ kind, item, onClose, onDeleted }: Props & { onDeleted?: () => unknown }) {
  const remove = useMutation({
    mutationFn: () => body(client.DELETE(`/api/v1/${kind}/{id}`, at(item.id))),
    onSuccess: async () => {
      await onDeleted?.();
      forget(kind, item.id);
      // A data set takes with it the means to rerun its jobs.
      if (kind === "datasets")
        for (const jobs of ["analyses", "comparisons"]) void cache.invalidateQueries({ queryKey: [jobs] });
      await refreshList(kind);
      onClose();
    },
  });
  return (
    <Dialog onClose={onClose} title={`Delete “${item.name}”?`}>
      <Text size="sm">{LOST[kind]} This cannot be undone.</Text>
      <Group justify="flex-end" mt="md">
        <Button variant="default" data-autofocus onClick={onClose}>
          Keep it
        </Button>
        <Button color="red" loading={remove.isPending} onClick={() => remove.mutate()}>
          Delete
        </Button>
      </Group>
    </Dialog>
  );
}

interface ShareProps {
  kind: JobKind;
  job: Job;
  onClose: () => void;
  onMoved?: (id: string) => unknown;
}

export function Share({ kind, job, onClose, onMoved }: ShareProps) {
  const withdraw = useMutation({
    mutationFn: (): Promise<Job> => body(client.POST(`/api/v1/${kind}/{id}/link`, at(job.id))),
    onSuccess: async (moved) => {
      cache.setQueryData([kind, moved.id], moved);
      await onMoved?.(moved.id);
      forget(kind, job.id);
      await refreshList(kind);
    },
  });
  return (
    <Dialog onClose={onClose} title="Share by link" size="lg">
      <Stack>
        <Text size="sm">
          Anyone who has this link and can reach this server can see and download the results, with the data behind
          them. They cannot change or delete anything.
        </Text>
        <CopyField label="Link" value={new URL(`#/${kind}/${job.id}`, location.href).href} />
        {"spec" in job &&
          (job.status === "done" ? (
            <Carried analysis={job} />
          ) : (
            <Text size="sm">
              Once it has finished, the annotations that go with it are listed here, and you can take any out.
            </Text>
          ))}
        {job.mine && (
          <Group gap="sm">
            <Button variant="default" loading={withdraw.isPending} onClick={() => withdraw.mutate()}>
              Withdraw link
            </Button>
            <Text size="sm" c="dimmed" role="status" flex={1}>
              {withdraw.isSuccess
                ? "The old link no longer works. The one above is new."
                : "Shuts out everyone who has it, and gives you a new one."}
            </Text>
          </Group>
        )}
      </Stack>
    </Dialog>
  );
}
