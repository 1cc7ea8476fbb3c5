import { Button, Group, Progress, Text } from "@mantine/core";
import { at, body, client } from "../api/client";
import { isActive } from "../api/queries";
import { Problem } from "../components/Notices";
import { useAdditionChange, useAdditions, type Addition } from "./useAdditions";

/** The progress of an addition, or why it ended without a result. */
export function Unfinished({ addition }: { addition: Addition }) {
  const { id, status, step, progress, error, mine } = addition;
  const isSilent = useAdditions().failureCount > 0;
  const cancel = useAdditionChange(() => body(client.POST("/api/v1/additions/{id}/cancel", at(id))));
  if (status === "cancelled") return <Text size="sm">It was cancelled.</Text>;
  if (!isActive(addition)) return <Problem error={error} />;
  if (isSilent) return <Text size="sm">The server is not answering. This page keeps trying.</Text>;
  return (
    <Group gap="sm">
      <Progress w={160} value={100 * progress} aria-label="Progress" />
      <Text size="sm" role="status">
        {status === "queued" ? "Waiting for its turn" : step || "Starting"}
      </Text>
      {mine && (
        <Button size="xs" variant="default" loading={cancel.isPending} onClick={() => cancel.mutate()}>
          Cancel
        </Button>
      )}
    </Group>
  );
}
