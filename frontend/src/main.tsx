import "@fontsource-variable/inter/wght.css";
import "@mantine/core/styles.css";
import "@mantine/dropzone/styles.css";
import "@mantine/notifications/styles.css";
import "./styles.css";

import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createHashRouter, RouterProvider } from "react-router";
import { cache } from "./api/queries";
import { AnalysisPage } from "./pages/AnalysisPage";
import { ComparePage } from "./pages/ComparePage";
import { ComparisonPage } from "./pages/ComparisonPage";
import { DatasetPage } from "./pages/DatasetPage";
import { HistoryPage } from "./pages/HistoryPage";
import { HomePage } from "./pages/HomePage";
import { LayersPage } from "./pages/LayersPage";
import { Broken, NotFound } from "./shell/Failures";
import { Shell } from "./shell/Shell";
import { followTokenLink, TokenLink } from "./shell/TokenLink";
import { readableColours, theme } from "./theme";

const refused = await followTokenLink();

// Ids are secrets. In the fragment they reach no server's log.
const router = createHashRouter([
  {
    element: <Shell />,
    children: [
      {
        errorElement: <Broken />,
        children: [
          { index: true, element: <HomePage /> },
          { path: "datasets/:id", element: <DatasetPage /> },
          { path: "layers", element: <LayersPage /> },
          { path: "analyses/:id", element: <AnalysisPage /> },
          { path: "compare", element: <ComparePage /> },
          { path: "comparisons/:id", element: <ComparisonPage /> },
          { path: "history", element: <HistoryPage /> },
          { path: "*", element: <NotFound /> },
        ],
      },
    ],
  },
]);

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <MantineProvider theme={theme} cssVariablesResolver={readableColours} forceColorScheme="light">
      <QueryClientProvider client={cache}>
        <Notifications />
        {refused && <TokenLink {...refused} />}
        <RouterProvider router={router} />
      </QueryClientProvider>
    </MantineProvider>
  </StrictMode>,
);
