import { Anchor, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { useState } from "react";
import { figureOfOne, useFinished, useView, type Detail } from "../analysis/context";
import { Controls } from "../analysis/Controls";
import type { Api } from "../api/client";
import { tableQuery } from "../api/queries";
import { Card } from "../components/Card";
import { Loaded } from "../components/Loaded";
import { useKept } from "../form/useKept";
import { featureTitle, groupTitle } from "../words";
import { DataTable, type Row, type Sorting } from "./DataTable";
import { PAGE_SIZE, Pages } from "./Pages";
import { SaveTable } from "./SaveTable";

/** One of an analysis's tables. It may have a million rows, so the server searches, sorts and pages it. */
export function TableCard({ info }: { info: Api<"TableInfo"> }) {
  const { analysis, result, contents, k, showDetail } = useFinished();
  const view = useView(info);
  const kept = `${analysis.created_at} ${info.name}`;
  const [text, setText] = useKept(`${kept} search`, "");
  const [search] = useDebouncedValue(text.trim(), 150);
  const [group, setGroup] = useKept(`${kept} group`, 0);
  const [chosen, setSorting] = useKept<Sorting & { k?: number }>(`${kept} order`, {});
  // Some tables have a column for each group, which a smaller k lacks.
  const sorting =
    /\d/.test(chosen.sort ?? "") && chosen.k !== k ? {} : { sort: chosen.sort, descending: chosen.descending };
  const cluster = group && group <= k ? group : undefined;
  const filters = { ...view, search, cluster, ...sorting };
  // A page number holds only for the rows that it was chosen among.
  const among = JSON.stringify(filters);
  const [page, setPage] = useState({ among, offset: 0 });
  const offset = page.among === among ? page.offset : 0;
  const table = useQuery(tableQuery(analysis.id, info.name, { ...filters, offset, limit: PAGE_SIZE }));

  const { columns = [], total = 0 } = table.data ?? {};
  // Once long, always long: the search box must not vanish when it has narrowed the table.
  const [isLong, setLong] = useState(!!text || group > 0);
  if (total > PAGE_SIZE && !isLong) setLong(true);
  // A feature's link has its name, and a short table does without its blank columns.
  const isWorthShowing = (column: string, rows: Row[]) =>
    column === "name" ? !columns.includes("feature") : isLong || rows.some((row) => row[column] !== "");
  const link = (kind: Detail["kind"]) => (row: Row) => {
    const id = row[kind] as string;
    const name = kind === "feature" ? featureTitle(result, id, (row.name as string | undefined) ?? id) : id;
    if (!figureOfOne(kind, contents)) return name;
    return (
      <Anchor
        component="button"
        size="sm"
        ta="left"
        miw={kind === "gene_set" ? 220 : 0}
        onClick={() => showDetail({ kind, id, name })}
      >
        {name}
      </Anchor>
    );
  };

  return (
    <Card
      title={info.title}
      caption={info.caption}
      actions={<SaveTable kind="analyses" id={analysis.id} view={view} table={info} />}
    >
      <Group gap="xs" className="tools">
        <Controls controls={info.controls} />
        {isLong && (
          <TextInput
            size="xs"
            w={240}
            type="search"
            aria-label={`Search ${info.title}`}
            placeholder="Search"
            leftSection={<Search size={14} />}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        )}
        {isLong && info.by_k && columns.includes("cluster") && (
          <NativeSelect
            size="xs"
            aria-label={`Group in ${info.title}`}
            data={Array.from({ length: k + 1 }, (_, n) => ({
              value: String(n),
              label: n ? groupTitle(analysis, k, n) : "All groups",
            }))}
            value={cluster ?? 0}
            onChange={({ target }) => setGroup(Number(target.value))}
          />
        )}
      </Group>
      <Loaded query={table}>
        {({ rows, headings }) =>
          rows.length ? (
            <>
              <DataTable
                title={info.title}
                columns={columns.filter((column) => isWorthShowing(column, rows))}
                headings={headings}
                rows={rows}
                cells={{ feature: link("feature"), gene_set: link("gene_set") }}
                isCurrent={(row) => columns[0] === "k" && row.k === k}
                sorting={sorting}
                onSort={(next) => setSorting({ ...next, k })}
              />
              <Pages total={total} offset={offset} onChange={(next) => setPage({ among, offset: next })} />
            </>
          ) : (
            <Text size="sm" c="dimmed">
              {search ? `Nothing matches “${search}”.` : "There is nothing to list."}
            </Text>
          )
        }
      </Loaded>
    </Card>
  );
}
