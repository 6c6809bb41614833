-- The service's SQLite database as release 4.0.0 left it, with one queued job of each kind.
-- Only the stand-in forge's host and the two heads are replaced.
BEGIN TRANSACTION;
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000),
    created_at INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('01a2e6d0-ca1d-75c1-bef9-fe7cdb4cc840','1',1799168772637,1799168772637,'gh-address-cr');
CREATE TABLE assignments (
	id INTEGER NOT NULL, 
	submission INTEGER NOT NULL, 
	login TEXT NOT NULL, 
	lane TEXT NOT NULL, 
	reviewer TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	runner TEXT NOT NULL, 
	instructions TEXT NOT NULL, 
	status TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	delivery TEXT NOT NULL, 
	error TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "assignments" VALUES(1,1,'robot','all','robot','model','[["openai:scripted", false]]','','needs_review','','pending','');
CREATE TABLE commands (
	id INTEGER NOT NULL, 
	pull TEXT NOT NULL, 
	comment TEXT NOT NULL, 
	word TEXT NOT NULL, 
	author TEXT NOT NULL, 
	thread TEXT NOT NULL, 
	message TEXT NOT NULL, 
	reply TEXT NOT NULL, 
	state TEXT NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (pull, comment, word)
);
INSERT INTO "commands" VALUES(1,'github.example.test/acme/widgets#2','IC_3000000002','bot','reviewer','','Why?','','pending');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE lane_state (
	secret TEXT NOT NULL, 
	revision BIGINT NOT NULL
);
INSERT INTO "lane_state" VALUES('404fab0a3c9d7870c3634f336c0646a8b8242f96b2b3afe098a39ceba3937e72',1);
CREATE TABLE ledger_events (
	log TEXT NOT NULL, 
	position BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	hash TEXT NOT NULL, 
	PRIMARY KEY (log, position)
);
CREATE TABLE ledger_texts (
	log TEXT NOT NULL, 
	name TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (log, name)
);
CREATE TABLE messages (
	id INTEGER NOT NULL, 
	thread INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	author TEXT NOT NULL, 
	status TEXT NOT NULL, 
	body TEXT NOT NULL, 
	round BIGINT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "messages" VALUES(1,1,'request','author','','Please review acme/widgets#1 for the lane all, at commit 1111111.
https://github.example.test/acme/widgets/pull/1',1,1799168774.9310527);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
INSERT INTO "operation_outputs" VALUES('10332c8ca141496db8decc07c4661cb6',1,'run','gAVOLg==',NULL,NULL,1799168772856,1799168774236,'py_pickle','gh-address-cr',1799168774238);
CREATE TABLE people (
	login TEXT NOT NULL, 
	token_hash TEXT NOT NULL, 
	is_admin BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	PRIMARY KEY (login), 
	UNIQUE (token_hash)
);
CREATE TABLE pulls (
	"key" TEXT NOT NULL, 
	repository TEXT NOT NULL, 
	number TEXT NOT NULL, 
	url TEXT NOT NULL, 
	title TEXT NOT NULL, 
	head TEXT NOT NULL, 
	stamp TEXT NOT NULL, 
	state TEXT NOT NULL, 
	error TEXT NOT NULL, 
	job TEXT NOT NULL, 
	request TEXT NOT NULL, 
	submitted TEXT NOT NULL, 
	summary TEXT NOT NULL, 
	attempts BIGINT NOT NULL, 
	day BIGINT NOT NULL, 
	reviews BIGINT NOT NULL, 
	tokens BIGINT NOT NULL, 
	is_draft BOOLEAN NOT NULL, 
	retry_at DOUBLE NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "pulls" VALUES('github.example.test/acme/widgets#1','github.example.test/acme/widgets','1','https://github.example.test/acme/widgets/pull/1','Change','1111111111111111111111111111111111111111','2027-01-05T17:06:14Z','reviewed','','','','1111111111111111111111111111111111111111','',0,20823,1,120,0,0.0,1799168776.0922697);
INSERT INTO "pulls" VALUES('github.example.test/acme/widgets#2','github.example.test/acme/widgets','2','https://github.example.test/acme/widgets/pull/2','Change','2222222222222222222222222222222222222222','2027-01-05T17:06:14Z','queued','','f49756eca4354e5caddec67e1f3e06a6','','2222222222222222222222222222222222222222','',0,0,0,0,0,0.0,1799168776.116082);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('5775C1F252EAEBB9BB4B593D6B69A980','serial',NULL,8,NULL,NULL,1,1,0.1,1799168772624,1799168772617,'gh-address-cr',1,NULL,NULL,NULL);
INSERT INTO "queues" VALUES('7932BA9E31F5DB340220A261E87E6C87','shared',NULL,8,NULL,NULL,1,1,0.1,1799168772629,1799168772627,'gh-address-cr',NULL,4,NULL,NULL);
CREATE TABLE repositories (
	"key" TEXT NOT NULL, 
	cursor TEXT NOT NULL, 
	error TEXT NOT NULL, 
	polled_at DOUBLE NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "repositories" VALUES('github.example.test/acme/widgets','[["W/\"557778cc9e2991b35dd5ea9ee351afeaa25a525900c0c0ebb6b687fe27903aec\"", [["2", "https://github.example.test/acme/widgets/pull/2", "Change", "2222222222222222222222222222222222222222", false, "2027-01-05T17:06:14Z"], ["1", "https://github.example.test/acme/widgets/pull/1", "Change", "1111111111111111111111111111111111111111", false, "2027-01-05T17:06:14Z"]]]]','',1799168776.1191144);
CREATE TABLE service_version (
	version BIGINT NOT NULL
);
INSERT INTO "service_version" VALUES(1);
CREATE TABLE sign_ins (
	cookie_hash TEXT NOT NULL, 
	token_hash TEXT NOT NULL, 
	expires_at DOUBLE NOT NULL, 
	PRIMARY KEY (cookie_hash)
);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE submissions (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	repository TEXT NOT NULL, 
	name TEXT NOT NULL, 
	number TEXT NOT NULL, 
	url TEXT NOT NULL, 
	title TEXT NOT NULL, 
	author TEXT NOT NULL, 
	forge_status TEXT NOT NULL, 
	submitter TEXT NOT NULL, 
	status TEXT NOT NULL, 
	round BIGINT NOT NULL, 
	is_deleted BOOLEAN NOT NULL, 
	created_at DOUBLE NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "submissions" VALUES(1,'github.example.test/acme/widgets#1','github.example.test/acme/widgets','acme/widgets','1','https://github.example.test/acme/widgets/pull/1','Change','author','open','author','needs_review',1,0,1799168774.9292381,1799168774.932482);
CREATE TABLE tasks (
	id INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	text TEXT NOT NULL, 
	url TEXT NOT NULL, 
	reason_code TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	job TEXT NOT NULL, 
	verdict TEXT NOT NULL, 
	attempts BIGINT NOT NULL, 
	created_at DOUBLE NOT NULL, 
	updated_at DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "tasks" VALUES(1,'new','https://github.example.test/acme/widgets/pull/2','https://github.example.test/acme/widgets/pull/2','','','queued','',0,1799168775.4169705,1799168775.4169705);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000)
);
INSERT INTO "workflow_input" VALUES('10332c8ca141496db8decc07c4661cb6','{"namedArgs":{},"positionalArgs":["gh_address_cr_service.watch.reviews:review_head",["github.example.test/acme/widgets#1"]]}',1799168772725);
INSERT INTO "workflow_input" VALUES('b26f8cfad8194563a091dada673b20e3','{"namedArgs":{},"positionalArgs":["gh_address_cr_service.lanes.delivery:deliver",[1,1,1]]}',1799168774935);
INSERT INTO "workflow_input" VALUES('174631f416254f389423ee14b4bedd73','{"namedArgs":{},"positionalArgs":["gh_address_cr_service.watch.conversation:converse",["github.example.test/acme/widgets#2",0]]}',1799168776114);
INSERT INTO "workflow_input" VALUES('f49756eca4354e5caddec67e1f3e06a6','{"namedArgs":{},"positionalArgs":["gh_address_cr_service.watch.reviews:review_head",["github.example.test/acme/widgets#2"]]}',1799168776115);
INSERT INTO "workflow_input" VALUES('9b1af3914dc14a4bb178eeee9c37d8e9','{"namedArgs":{},"positionalArgs":["gh_address_cr_service.lanes.following:auto_submit",["https://github.example.test/acme/widgets/pull/2",1]]}',1799168776116);
INSERT INTO "workflow_input" VALUES('586f23c1a30f43159cee0c57d184139c','{"namedArgs":{},"positionalArgs":["gh_address_cr_service.tasks.flow:task_job",[1]]}',1799168776125);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000)
);
INSERT INTO "workflow_output" VALUES('10332c8ca141496db8decc07c4661cb6','null',NULL,1799168774240);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (unixepoch('subsec') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('10332c8ca141496db8decc07c4661cb6','SUCCESS','job',NULL,NULL,NULL,NULL,NULL,NULL,'worker-1',1799168772725,1799168774239,'1',NULL,NULL,NULL,1,'shared',NULL,NULL,NULL,1799168772850,NULL,0,'github.example.test/acme/widgets',NULL,NULL,NULL,'portable_json',NULL,0,0,1799168774239,'null',NULL,NULL,0,'gh-address-cr','01a2e6d0-ca73-76e8-bbf1-3f6222a2f8f8',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('b26f8cfad8194563a091dada673b20e3','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799168774934,1799168774934,'1',NULL,NULL,NULL,0,'shared',NULL,NULL,NULL,NULL,NULL,0,'github.example.test/acme/widgets',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'gh-address-cr','01a2e6d0-d314-7132-be8b-4383a81c0ed8',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('174631f416254f389423ee14b4bedd73','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799168776113,1799168776113,'1',NULL,NULL,NULL,0,'serial',NULL,NULL,NULL,NULL,NULL,0,'github.example.test/acme/widgets#2',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'gh-address-cr','01a2e6d0-d7af-715e-975d-6990e1653e12',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('f49756eca4354e5caddec67e1f3e06a6','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799168776114,1799168776114,'1',NULL,NULL,NULL,0,'shared',NULL,NULL,NULL,NULL,NULL,0,'github.example.test/acme/widgets',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'gh-address-cr','01a2e6d0-d7b2-7158-a27f-e3b48fa869d8',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('9b1af3914dc14a4bb178eeee9c37d8e9','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799168776115,1799168776115,'1',NULL,NULL,NULL,0,'serial',NULL,NULL,NULL,NULL,NULL,0,'https://github.example.test/acme/widgets/pull/2',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'gh-address-cr','01a2e6d0-d7b3-73f6-a4a7-de3657b3cb8c',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('586f23c1a30f43159cee0c57d184139c','ENQUEUED','job',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1799168776124,1799168776124,'1',NULL,NULL,NULL,0,'serial',NULL,NULL,NULL,NULL,NULL,0,'task/1',NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'gh-address-cr','01a2e6d0-d7bc-700c-a666-a02a40ca4c53',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX ix_pulls_repository ON pulls (repository);
CREATE INDEX ix_tasks_state ON tasks (state);
CREATE INDEX ix_submissions_key ON submissions ("key");
CREATE INDEX ix_submissions_repository ON submissions (repository);
CREATE INDEX ix_assignments_login ON assignments (login);
CREATE INDEX ix_assignments_submission ON assignments (submission);
CREATE INDEX ix_messages_thread ON messages (thread);
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
COMMIT;
