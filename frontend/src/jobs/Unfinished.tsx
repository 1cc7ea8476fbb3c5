import { Button, Group, Progress, Stack, Text, Title, type ButtonProps } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Link } from "react-router";
import { at, body, client, type Job, type JobKind } from "../api/client";
import { cache } from "../api/queries";
import { Empty } from "../components/Empty";
import { rerunLink } from "./links";

interface Props {
  kind: JobKind;
  job: Job;
}

export function Cancel({ kind, job, size }: Props & Pick<ButtonProps, "size">) {
  const cancel = useMutation({
    mutationFn: (): Promise<Job> => body(client.POST(`/api/v1/${kind}/{id}/cancel`, at(job.id))),
    onSuccess: (cancelled) => {
      cache.setQueryData([kind, job.id], cancelled);
      return cache.invalidateQueries({ queryKey: [kind], exact: true });
    },
  });
  return (
    <Button variant="default" size={size} flex="none" loading={cancel.isPending} onClick={() => cancel.mutate()}>
      Cancel
    </Button>
  );
}

/** `silent` is for a server that has stopped answering, when the last progress would be out of date. */
export function Running({ kind, job, silent }: Props & { silent: boolean }) {
  const percent = Math.round(100 * job.progress);
  if (silent) {
    return (
      <div role="status">
        <Empty
          title="The server is not answering"
          text="This page keeps trying. The work is not lost: it is taken up again when the server is back."
        />
      </div>
    );
  }
  return (
    <Stack maw={560} mx="auto" py={56} px="md" gap="sm">
      <Group justify="space-between" wrap="nowrap">
        <Title order={2} aria-live="polite">
          {job.status === "queued" ? "Waiting for its turn" : job.step || "Starting"}
        </Title>
        <Text c="dimmed">{percent}%</Text>
      </Group>
      <Progress value={percent} size="lg" aria-label="Progress" />
      <Group justify="space-between" wrap="nowrap" mt="xs">
        <Text size="sm" c="dimmed">
          The work goes on if you leave this page.
        </Text>
        {job.mine && <Cancel kind={kind} job={job} />}
      </Group>
    </Stack>
  );
}

export function Ended({ job }: { job: Job }) {
  const rerun = rerunLink(job);
  return (
    <Empty
      title={job.status === "cancelled" ? "Cancelled" : "This could not be finished"}
      text={job.error?.message ?? "It was stopped before it had a result."}
    >
      {rerun && (
        <Button component={Link} to={rerun}>
          Change the options and run again
        </Button>
      )}
    </Empty>
  );
}
