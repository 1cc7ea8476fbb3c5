import { Anchor, Badge, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Api, Job, JobKind } from "../api/client";
import { isActive } from "../api/queries";
import type { Kind } from "../jobs/dialogs";
import { ItemMenu } from "../jobs/ItemMenu";
import { Cancel } from "../jobs/Unfinished";
import { date, label } from "../words";

export interface Entry {
  item: Job | Api<"DatasetSummary">;
  /** The verdict, or why there is none. */
  answer?: string;
  /** What tells it from others of its name. */
  details: string;
}

const STATUS_COLOURS = { queued: "brand", running: "brand", failed: "red", cancelled: "gray" };

export function Items({ kind, entries }: { kind: Kind; entries: Entry[] }) {
  return (
    <ul className="history">
      {entries.map(({ item, answer, details }) => (
        // Not keyed by id, which changes under an open dialog when a link is withdrawn.
        <li key={item.created_at}>
          <div className="wrap">
            <Group gap="xs">
              <Anchor component={Link} to={`/${kind}/${item.id}`} size="sm" fw={600}>
                {item.name}
              </Anchor>
              {"status" in item && item.status !== "done" && (
                <Badge color={STATUS_COLOURS[item.status]}>{label(item.status)}</Badge>
              )}
            </Group>
            <Text size="sm" lineClamp={3}>
              {answer}
            </Text>
            <Text size="xs" c="dimmed">
              {details} · {date(item.created_at)}
            </Text>
          </div>
          {"status" in item && isActive(item) && <Cancel kind={kind as JobKind} job={item} size="xs" />}
          <ItemMenu kind={kind} item={item} />
        </li>
      ))}
    </ul>
  );
}
