import { Button, Group, Stack } from "@mantine/core";
import { useState } from "react";
import type { Api } from "../api/client";
import { Form } from "../components/Form";
import { Problem } from "../components/Notices";
import { Fields } from "../form/Options";
import { complaints, type Schema, type Values } from "../form/schema";
import { choicesIn } from "./choices";
import type { Corrections } from "./useCorrections";

interface Props {
  preview: Api<"Preview">;
  model: Schema;
  corrections: Corrections;
  busy: boolean;
  onSubmit: () => void;
}

export function CorrectionForm({ preview, model, corrections, busy, onSubmit }: Props) {
  const { options, used, sheets, ranks, quantities, columns } = preview.reading;
  // Some fields hold their own text, and have to be made afresh to forget it.
  const [discarded, setDiscarded] = useState(0);
  const idle = [
    sheets.length < 2 && "sheet",
    !ranks.length && "rank",
    quantities.length < 2 && "quantity",
    ...(columns.length ? [] : ["sample_column", "feature_column"]),
  ];
  const names = Object.keys(model.properties ?? {}).filter((name) => !idle.includes(name));
  const told = Object.entries(used).filter(([name, value]) => value != null && value !== (options as Values)[name]);
  const unset = Object.fromEntries(told.map(([name, value]) => [name, `Automatic (${String(value)})`]));
  const [message] = complaints(model, corrections.values);

  function discard() {
    corrections.change();
    setDiscarded(discarded + 1);
  }

  return (
    <Form onSubmit={() => message ?? onSubmit()}>
      <Stack align="stretch">
        <Fields
          key={`${discarded} ${JSON.stringify(options)}`}
          names={names}
          model={model}
          values={corrections.values}
          onChange={corrections.change}
          choices={choicesIn(preview)}
          unset={unset}
        />
        <Problem error={message ? { message } : null} />
        <Group gap="xs">
          <Button type="submit" variant="light" loading={busy}>
            Read again
          </Button>
          <Button variant="subtle" disabled={!corrections.unapplied} onClick={discard}>
            Discard
          </Button>
        </Group>
      </Stack>
    </Form>
  );
}
