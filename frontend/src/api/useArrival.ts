import { notifications } from "@mantine/notifications";
import { useEffect, useRef } from "react";
import { cache } from "./queries";

/** What to do with a new item. A user who has left meanwhile is told of it, and stays where they are. */
export function useArrival<Item extends { name: string }>(open: (item: Item) => unknown) {
  const here = useRef(false);
  useEffect(() => {
    here.current = true;
    return () => void (here.current = false);
  }, []);
  return (item: Item) => {
    if (here.current) return open(item);
    notifications.show({ message: `“${item.name}” is in your History.` });
    for (const list of ["datasets", "analyses", "comparisons"])
      void cache.invalidateQueries({ queryKey: [list], exact: true });
  };
}
