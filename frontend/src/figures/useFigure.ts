import { useMediaQuery } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useFinished } from "../analysis/context";
import { cache, figureQuery, type View } from "../api/queries";

/** A figure for the screen, and a way to get it as it is saved for a journal. */
export function useFigure(name: string, view: View) {
  const { id } = useFinished().analysis;
  const isPhone = useMediaQuery("(max-width: 40em)", undefined, { getInitialValueInEffect: false });
  return {
    query: useQuery(figureQuery(id, name, { ...view, width: isPhone ? innerWidth : undefined })),
    forJournal: () => cache.fetchQuery(figureQuery(id, name, { ...view, journal: true })),
  };
}
