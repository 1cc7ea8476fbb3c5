import { Button, Checkbox, Group, Stack, Text } from "@mantine/core";
import { useFinished } from "../analysis/context";
import { at, body, client } from "../api/client";
import { Card } from "../components/Card";
import { Problem } from "../components/Notices";
import { date } from "../words";
import { Unfinished } from "./Unfinished";
import { useAdditionChange, useAdditions, type Addition } from "./useAdditions";
import { useNewCohort } from "./useNewCohort";

/** The new samples and second cohorts that are kept with an analysis, for its owner. */
export function KeptCohorts() {
  const kept = useAdditions().data?.filter(({ kind }) => kind !== "agreement") ?? [];
  if (!kept.length) return null;
  return (
    <Card title="Kept with this analysis">
      <ul className="history">
        {kept.map((addition) => (
          <Kept key={addition.id} addition={addition} />
        ))}
      </ul>
    </Card>
  );
}

function Kept({ addition }: { addition: Addition }) {
  const { k } = useFinished();
  const { id, name, kind, status, dataset_ids, dataset_names } = addition;
  const share = useAdditionChange((shared: boolean) =>
    body(client.PATCH("/api/v1/additions/{id}", { ...at(id), body: { shared } })),
  );
  const remove = useAdditionChange(() => body(client.DELETE("/api/v1/additions/{id}", at(id))));
  const repeat = useNewCohort();
  return (
    <li>
      <Stack gap={6} className="wrap">
        <div>
          <Text size="sm" fw={600}>
            {name}
          </Text>
          <Text size="xs" c="dimmed">
            {kind === "validation" ? "Second cohort" : "New samples"}, among {addition.k} groups ·{" "}
            {date(addition.created_at)}
          </Text>
        </div>
        <Unfinished addition={addition} />
        {status === "done" && (
          <Group gap="sm">
            <Checkbox
              label="Show it to those who have the link"
              checked={share.isPending ? share.variables : addition.shared}
              onChange={({ target }) => share.mutate(target.checked)}
            />
            {addition.k !== k && dataset_ids.length === dataset_names.length && (
              <Button size="xs" variant="light" loading={repeat.isPending} onClick={() => repeat.mutate(addition)}>
                Repeat with {k} groups
              </Button>
            )}
          </Group>
        )}
        <Problem error={share.error ?? remove.error ?? repeat.error} />
      </Stack>
      <Button
        size="xs"
        variant="default"
        flex="none"
        aria-label={`Remove ${name}`}
        loading={remove.isPending}
        onClick={() => remove.mutate()}
      >
        Remove
      </Button>
    </li>
  );
}
