import { Button, Checkbox, Group, MultiSelect, NativeSelect, Stack } from "@mantine/core";
import { useState } from "react";
import { useFinished } from "../analysis/context";
import { Dialog } from "../components/Dialog";
import { Form } from "../components/Form";
import { Problem } from "../components/Notices";
import { useDisplay } from "./useDisplay";

export interface Endpoint {
  time: string[];
  event: string;
  event_value: string[];
}

interface Props {
  initial: Endpoint;
  /** Those that the user has named already. */
  others: Endpoint[];
  onClose: () => void;
}

/** Names the time, the event and its value. No value is ticked to begin with, since a wrong guess inverts the curves. */
export function EndpointDialog({ initial, others, onClose }: Props) {
  const { analysis, contents } = useFinished();
  const { time_columns, event_columns } = contents.offers;
  const [endpoint, setEndpoint] = useState(initial);
  const { time, event, event_value } = endpoint;
  const change = useDisplay(analysis);
  const survival = [endpoint, ...others.filter((other) => other.event !== event)];
  return (
    <Dialog title="Survival columns" onClose={onClose}>
      <Form onSubmit={() => change.mutate({ survival }, { onSuccess: onClose })}>
        <Stack>
          <MultiSelect
            label="Time"
            description="One column, or two: first the time to the event, and then the follow-up of the rest."
            searchable
            maxValues={2}
            data={time_columns}
            value={time}
            onChange={(chosen) => setEndpoint({ ...endpoint, time: chosen })}
          />
          <NativeSelect
            label="Event"
            description="The column that says whether it happened."
            data={[{ value: "", label: "Choose a column" }, ...Object.keys(event_columns)]}
            value={event}
            onChange={({ target }) => setEndpoint({ time, event: target.value, event_value: [] })}
          />
          {event && (
            <Checkbox.Group
              label="The event happened where it says"
              description="Such as a death or a relapse. Samples with any other value are censored."
              value={event_value}
              onChange={(chosen) => setEndpoint({ ...endpoint, event_value: chosen })}
            >
              <Group my="xs" className="wrap">
                {event_columns[event]?.map((value) => (
                  <Checkbox key={value} value={value} label={value} />
                ))}
              </Group>
            </Checkbox.Group>
          )}
          <Problem error={change.error} />
          <Group justify="flex-end">
            <Button type="submit" disabled={!time.length || !event_value.length} loading={change.isPending}>
              Compare survival
            </Button>
          </Group>
        </Stack>
      </Form>
    </Dialog>
  );
}
