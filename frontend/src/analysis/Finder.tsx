import { Select } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { useState } from "react";
import { tableQuery } from "../api/queries";
import { featureTitle } from "../words";
import { useFinished } from "./context";

interface Props {
  what: "sample" | "feature";
  label: string;
  value?: string;
  onChange: (id?: string) => void;
}

const MOST_MATCHES = 50;

/** There may be too many samples or features to send, so the server searches. It puts an exact match first. */
function useMatches(what: Props["what"], search: string, enabled: boolean) {
  const { analysis, result } = useFinished();
  // Each group's markers list every feature.
  const [table, cluster] = what === "sample" ? ["assignments", undefined] : ["markers", 1];
  const found = useQuery({ ...tableQuery(analysis.id, table, { search, cluster, limit: MOST_MATCHES }), enabled });
  const rows = (found.data?.rows ?? []) as Record<string, string>[];
  const options = rows.map(({ [what]: id = "", name = id }) => ({
    value: id,
    label: what === "feature" ? featureTitle(result, id, name) : id,
  }));
  return { ...found, options };
}

/** Finds a sample or a feature by any part of its name. */
export function Finder({ what, label, value, onChange }: Props) {
  const [text, setText] = useState("");
  const [touched, setTouched] = useState(false);
  const [search] = useDebouncedValue(text, 150);
  const { options, isFetching } = useMatches(what, search, touched);
  // The address holds only the id, and the field should show the name.
  const known = [...options, ...useMatches(what, value ?? "", !!value).options];
  const chosen = value ? (known.find((option) => option.value === value) ?? { value, label: value }) : undefined;

  return (
    <Select
      size="xs"
      w={180}
      searchable
      clearable
      allowDeselect={false}
      selectFirstOptionOnChange
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={14} />}
      nothingFoundMessage={isFetching ? "Searching…" : `No such ${what} was analysed`}
      comboboxProps={{ width: 280, position: "bottom-start" }}
      data={chosen && !options.includes(chosen) ? [...options, chosen] : options}
      filter={() => options}
      searchValue={text}
      value={value ?? null}
      onSearchChange={setText}
      onInput={({ currentTarget }) => currentTarget.value || onChange()}
      onFocus={() => setTouched(true)}
      onChange={(id) => onChange(id ?? undefined)}
    />
  );
}
