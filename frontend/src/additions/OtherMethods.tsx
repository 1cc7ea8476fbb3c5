import { Button, Group } from "@mantine/core";
import { useFinished } from "../analysis/context";
import { at, body, client } from "../api/client";
import { isActive } from "../api/queries";
import { Card } from "../components/Card";
import { Problem } from "../components/Notices";
import { Unfinished } from "./Unfinished";
import { useAdditionChange, useAdditions } from "./useAdditions";

/** The press that reruns the analysis in other ways. What they find comes as figures and tables, in its place. */
export function OtherMethods() {
  const { analysis } = useFinished();
  const additions = useAdditions().data;
  const asked = additions?.find(({ kind }) => kind === "agreement");
  const start = useAdditionChange(() => body(client.POST("/api/v1/analyses/{id}/agreement", at(analysis.id))));
  if (!additions || asked?.status === "done") return null;
  return (
    <Card
      title="Do other methods agree?"
      caption="Reruns the analysis with a handful of different recipes, and shows whether each group and each sample holds. The answer is kept, and goes into the report."
    >
      {asked && <Unfinished addition={asked} />}
      {!isActive(asked) && (
        <Group>
          <Button disabled={!analysis.mine} loading={start.isPending} onClick={() => start.mutate()}>
            {analysis.mine ? "Try other methods" : "Only its owner can try them"}
          </Button>
        </Group>
      )}
      <Problem error={start.error} />
    </Card>
  );
}
