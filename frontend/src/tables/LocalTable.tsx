import { useState } from "react";
import { DataTable, type Sorting, type TableProps } from "./DataTable";
import { PAGE_SIZE, Pages } from "./Pages";

const LONG = 40;

/** A table whose rows are all at hand. */
export function LocalTable({ rows, ...props }: Pick<TableProps, "title" | "columns" | "headings" | "rows">) {
  const [sorting, setSorting] = useState<Sorting>({});
  const [offset, setOffset] = useState(0);
  const { sort, descending } = sorting;
  const sorted = sort ? rows.toSorted((a, b) => compare(a[sort], b[sort], descending ? -1 : 1)) : rows;
  const paged = rows.length > LONG;
  return (
    <div>
      <DataTable
        {...props}
        rows={paged ? sorted.slice(offset, offset + PAGE_SIZE) : sorted}
        sorting={sorting}
        onSort={setSorting}
      />
      {paged && <Pages total={rows.length} offset={offset} onChange={setOffset} />}
    </div>
  );
}

/** Missing values come last in either direction. */
function compare(a: unknown, b: unknown, direction: number): number {
  if (a == null || b == null) return Number(a == null) - Number(b == null);
  return direction * (typeof a === "string" ? a.localeCompare(b as string, "en", { numeric: true }) : +a - +b);
}
