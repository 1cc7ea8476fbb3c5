import { Alert, Button, Group, MultiSelect, Stack, Text } from "@mantine/core";
import { CircleHelp } from "lucide-react";
import { useState } from "react";
import { useFinished } from "../analysis/context";
import { Problem } from "../components/Notices";
import { EndpointDialog, type Endpoint } from "./EndpointDialog";
import { useDisplay } from "./useDisplay";

const describe = ({ time, event, event_value }: Endpoint) =>
  `${time.join(" and ")}, with the event where ${event} is ${event_value.join(" or ")}`;

/** What only the user can say about survival: which columns hold it, and what to adjust for. */
export function Survival() {
  const { analysis, contents } = useFinished();
  const { questions, time_columns, covariates, adjusted_for } = contents.offers;
  const named = (analysis.display.survival ?? []) as Endpoint[];
  const [editing, setEditing] = useState<Endpoint>();
  const change = useDisplay(analysis);
  const adjustedFor = (change.isPending && change.variables.adjust_for) || adjusted_for;
  return (
    <>
      {questions.map(({ message, time, event }) => (
        <Alert
          key={message}
          role="note"
          title="A question about survival"
          icon={<CircleHelp size={18} />}
          className="wrap"
        >
          <Stack gap="sm" align="flex-start">
            {message}
            {analysis.mine && (
              <Button onClick={() => setEditing({ time: [time].flat(), event, event_value: [] })}>
                Say which is the event
              </Button>
            )}
          </Stack>
        </Alert>
      ))}
      {analysis.mine && time_columns.length > 0 && (
        <Group align="flex-end" justify="space-between" aria-busy={change.isPending}>
          {contents.endpoints.length > 0 && (
            <MultiSelect
              flex="1 1 20rem"
              maw={720}
              searchable
              label="Adjust the hazard ratios for"
              placeholder={adjustedFor.length ? undefined : "Nothing"}
              limit={200}
              data={[...new Set([...covariates, ...adjusted_for])]}
              value={adjustedFor}
              onChange={(adjust_for) => change.mutate({ adjust_for })}
            />
          )}
          <Button variant="default" onClick={() => setEditing({ time: [], event: "", event_value: [] })}>
            Name survival columns
          </Button>
        </Group>
      )}
      {named.map((endpoint, index) => (
        <Group key={index} gap="xs">
          <Text size="sm" className="wrap">
            Survival is read from {describe(endpoint)}.
          </Text>
          {analysis.mine && (
            <Button
              size="compact-xs"
              h={24}
              variant="subtle"
              onClick={() => change.mutate({ survival: named.toSpliced(index, 1) })}
            >
              Undo
            </Button>
          )}
        </Group>
      ))}
      <Problem error={change.error} />
      {editing && <EndpointDialog initial={editing} others={named} onClose={() => setEditing(undefined)} />}
    </>
  );
}
