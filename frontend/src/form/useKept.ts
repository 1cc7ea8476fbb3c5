import { useSessionStorage } from "@mantine/hooks";
import { useState } from "react";
import { useLocation } from "react-router";

/** State that outlives its component and a reload, for as long as the browser's tab is open. */
export function useKept<T>(key: string, initial: T) {
  const [defaultValue] = useState(initial);
  const [value, setValue] = useSessionStorage<T>({ key, defaultValue, getInitialValueInEffect: false });
  return [value, setValue] as const;
}

/** What was typed in a form on this visit. The back button finds it again, and a new visit starts afresh. */
export function useDraft<T>(name: string, initial: T) {
  const { key, pathname, search } = useLocation();
  const [visit] = useState(`${key} ${pathname}${search}`);
  return useKept(`${visit} ${name}`, initial);
}
