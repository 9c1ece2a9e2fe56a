// The parts of Playwright that this package uses. It depends on no copy of Playwright, since it has to use the caller's.

export interface Session {
  send(method: string, params?: object): Promise<any>;
  on(event: string, listener: (params: any) => void): unknown;
  detach(): Promise<void>;
  _wrapApiCall<T>(call: () => Promise<T>, options: { internal: boolean }): Promise<T>;
}

export interface Browser {
  browserType(): { name(): string };
  newBrowserCDPSession(): Promise<Session>;
  on(event: "disconnected", listener: () => void): unknown;
  off(event: "disconnected", listener: () => void): unknown;
}

export interface Page {
  context(): { browser(): Browser | null; newCDPSession(page: Page): Promise<Session> };
  isClosed(): boolean;
  emulateMedia(changes: object): Promise<void>;
}

export interface Location {
  file: string;
  line: number;
  column: number;
}

export interface Annotation {
  type: string;
  description?: string;
}

export interface Project {
  name: string;
  outputDir: string;
  dependencies: string[];
  teardown?: string;
  use: { baseURL?: string };
}

export interface Config {
  configFile?: string;
  projects: Project[];
  shard: { current: number; total: number } | null;
  updateSnapshots: string;
}

export interface TestInfo {
  config: Config;
  project: Project;
  file: string;
  titlePath: string[];
  retry: number;
  attach(name: string, content: { path?: string; body?: string; contentType: string }): Promise<void>;
}

export interface Test {
  info(): TestInfo;
  step<T>(title: string, body: () => Promise<T>, options: { location?: Location }): Promise<T>;
}

export interface Suite {
  suites: Suite[];
  project(): Project | undefined;
  allTests(): TestCase[];
}

export interface TestCase {
  id: string;
  parent: Suite;
  location: Location;
  tags: string[];
  repeatEachIndex: number;
  expectedStatus: string;
  annotations: Annotation[];
  titlePath(): string[];
}

export interface TestResult {
  status: string;
  duration: number;
  errors: { location?: Location }[];
  attachments: { name: string; body?: Buffer }[];
}
