-- Generated from the migrations by `make generate`.
CREATE TABLE acts (
	id INTEGER NOT NULL,
	created_at FLOAT NOT NULL,
	principal TEXT NOT NULL,
	generation INTEGER,
	job TEXT,
	action TEXT NOT NULL,
	subject TEXT NOT NULL,
	digest TEXT,
	PRIMARY KEY (id)
);
CREATE TABLE agent_tasks (
	call_id INTEGER NOT NULL,
	work TEXT,
	addressee TEXT,
	author TEXT,
	taker TEXT,
	seconds FLOAT NOT NULL,
	deadline FLOAT NOT NULL,
	PRIMARY KEY (call_id),
	FOREIGN KEY(call_id) REFERENCES calls (id)
);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
CREATE TABLE call_bodies (
	call_id INTEGER NOT NULL,
	created_at FLOAT NOT NULL,
	request BLOB NOT NULL,
	response BLOB,
	PRIMARY KEY (call_id),
	FOREIGN KEY(call_id) REFERENCES calls (id)
);
CREATE TABLE call_sources (
	call_id INTEGER NOT NULL,
	source TEXT NOT NULL,
	digest TEXT NOT NULL,
	PRIMARY KEY (call_id, source, digest),
	FOREIGN KEY(call_id) REFERENCES calls (id)
);
CREATE TABLE calls (
	id INTEGER NOT NULL,
	principal TEXT NOT NULL,
	purpose TEXT NOT NULL,
	role TEXT NOT NULL,
	priority TEXT NOT NULL,
	endpoint TEXT NOT NULL,
	model TEXT NOT NULL,
	model_digest TEXT,
	template_digest TEXT NOT NULL,
	input_digest TEXT NOT NULL,
	retry_of INTEGER,
	state TEXT NOT NULL,
	holder TEXT NOT NULL,
	passed INTEGER DEFAULT '0' NOT NULL,
	expires_at FLOAT NOT NULL,
	created_at FLOAT NOT NULL,
	claimed_at FLOAT,
	seconds FLOAT,
	http_status INTEGER,
	input_tokens INTEGER,
	output_tokens INTEGER,
	cost FLOAT,
	failure TEXT,
	message TEXT, generation INTEGER, job TEXT, attempt INTEGER,
	PRIMARY KEY (id),
	FOREIGN KEY(retry_of) REFERENCES calls (id)
);
CREATE TABLE case_bodies (
	case_id TEXT NOT NULL,
	part TEXT NOT NULL,
	body TEXT NOT NULL,
	PRIMARY KEY (case_id, part),
	FOREIGN KEY(case_id) REFERENCES cases (id)
);
CREATE TABLE case_calls (
	case_id TEXT NOT NULL,
	role TEXT NOT NULL,
	call_id INTEGER NOT NULL,
	counted INTEGER,
	PRIMARY KEY (case_id, role),
	FOREIGN KEY(case_id) REFERENCES cases (id),
	UNIQUE (call_id),
	FOREIGN KEY(call_id) REFERENCES calls (id)
);
CREATE TABLE case_feedback (
	id TEXT NOT NULL,
	case_id TEXT NOT NULL,
	sequence INTEGER NOT NULL,
	assessment TEXT,
	outcome TEXT NOT NULL,
	digest TEXT NOT NULL,
	principal TEXT NOT NULL,
	generation INTEGER,
	created_at FLOAT NOT NULL,
	body TEXT,
	PRIMARY KEY (id),
	UNIQUE (case_id, sequence),
	FOREIGN KEY(case_id) REFERENCES cases (id),
	FOREIGN KEY(assessment) REFERENCES case_feedback (id)
);
CREATE TABLE case_lineage (
	parent TEXT NOT NULL,
	child TEXT NOT NULL,
	assessment TEXT NOT NULL,
	decision TEXT NOT NULL,
	digest TEXT NOT NULL,
	principal TEXT NOT NULL,
	created_at FLOAT NOT NULL,
	hypothesis TEXT,
	PRIMARY KEY (parent),
	FOREIGN KEY(parent) REFERENCES cases (id),
	UNIQUE (child),
	FOREIGN KEY(child) REFERENCES cases (id),
	FOREIGN KEY(assessment) REFERENCES case_feedback (id),
	FOREIGN KEY(decision) REFERENCES case_feedback (id)
);
CREATE TABLE case_runs (
	case_id TEXT NOT NULL,
	number INTEGER NOT NULL,
	job TEXT NOT NULL,
	deadline FLOAT NOT NULL,
	noncompletion TEXT,
	PRIMARY KEY (case_id, number),
	FOREIGN KEY(case_id) REFERENCES cases (id),
	UNIQUE (job),
	FOREIGN KEY(job) REFERENCES jobs (id)
);
CREATE TABLE case_sources (
	case_id TEXT NOT NULL,
	position INTEGER NOT NULL,
	source_id INTEGER NOT NULL,
	origin_id INTEGER,
	path TEXT,
	is_patch BOOLEAN NOT NULL,
	PRIMARY KEY (case_id, position),
	FOREIGN KEY(case_id) REFERENCES cases (id),
	FOREIGN KEY(source_id) REFERENCES sources (id),
	FOREIGN KEY(origin_id) REFERENCES sources (id)
);
CREATE TABLE cases (
	id TEXT NOT NULL,
	principal TEXT NOT NULL,
	generation INTEGER,
	restricted BOOLEAN NOT NULL,
	profile TEXT NOT NULL,
	profile_digest TEXT NOT NULL,
	request_digest TEXT NOT NULL,
	bindings TEXT NOT NULL,
	created_at FLOAT NOT NULL,
	deadline FLOAT NOT NULL,
	keeps_slot BOOLEAN NOT NULL,
	question TEXT,
	candidate_digest TEXT,
	verdict_digest TEXT,
	conclusion TEXT,
	disposition TEXT,
	cancelled TEXT,
	released TEXT,
	purged BOOLEAN NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE citations (
	source_id INTEGER NOT NULL,
	digest TEXT NOT NULL,
	holder TEXT NOT NULL,
	start_line INTEGER NOT NULL,
	end_line INTEGER NOT NULL,
	PRIMARY KEY (source_id, digest, holder, start_line, end_line),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE compared_passages (
	source_id INTEGER NOT NULL,
	hash BLOB NOT NULL,
	depth INTEGER NOT NULL,
	PRIMARY KEY (source_id, hash)
);
CREATE TABLE conflict_decisions (
	id TEXT NOT NULL,
	first_source INTEGER NOT NULL,
	second_source INTEGER NOT NULL,
	stands TEXT NOT NULL,
	decided_by TEXT NOT NULL,
	reason TEXT NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE contradictions (
	id TEXT NOT NULL,
	page_id TEXT NOT NULL,
	other_id TEXT NOT NULL,
	finding TEXT NOT NULL,
	state TEXT NOT NULL,
	decided_by TEXT,
	reason TEXT, stands TEXT,
	PRIMARY KEY (id),
	FOREIGN KEY(page_id) REFERENCES pages (id),
	FOREIGN KEY(other_id) REFERENCES pages (id)
);
CREATE TABLE exclusions (
	id INTEGER NOT NULL,
	path TEXT,
	purged BOOLEAN NOT NULL,
	is_folder BOOLEAN DEFAULT 0 NOT NULL,
	with_folder BOOLEAN DEFAULT 0 NOT NULL,
	bars_copies BOOLEAN DEFAULT 0 NOT NULL,
	missing BOOLEAN DEFAULT 0 NOT NULL,
	only_alike BOOLEAN DEFAULT 0 NOT NULL,
	source_id INTEGER,
	name_hash TEXT,
	file_hash TEXT,
	digest TEXT,
	fingerprint TEXT,
	PRIMARY KEY (id)
);
CREATE TABLE exports (
	path TEXT NOT NULL,
	kind TEXT NOT NULL,
	created_at FLOAT NOT NULL,
	PRIMARY KEY (path)
);
CREATE TABLE files (
	path TEXT NOT NULL,
	name TEXT NOT NULL,
	state TEXT NOT NULL,
	reason TEXT,
	signature TEXT,
	recipe TEXT,
	source_id INTEGER, attachments TEXT, sheets TEXT,
	PRIMARY KEY (path),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE index_state (
	id INTEGER NOT NULL,
	generation INTEGER NOT NULL, removed INTEGER DEFAULT '0' NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE inquiries (
	id TEXT NOT NULL,
	principal TEXT NOT NULL,
	question TEXT NOT NULL,
	updated_at FLOAT NOT NULL,
	holder TEXT NOT NULL,
	checkpoint TEXT NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE items (
	id TEXT NOT NULL,
	kind TEXT NOT NULL,
	title TEXT NOT NULL,
	subject TEXT NOT NULL,
	author TEXT NOT NULL,
	created_at FLOAT NOT NULL,
	payload TEXT NOT NULL,
	findings TEXT NOT NULL,
	state TEXT NOT NULL,
	decided_by TEXT,
	decided_at FLOAT,
	reason TEXT,
	successor TEXT, visibility TEXT DEFAULT 'shared' NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE jobs (
	id TEXT NOT NULL,
	kind TEXT NOT NULL,
	arguments TEXT NOT NULL,
	fingerprint TEXT NOT NULL,
	priority TEXT NOT NULL,
	principal TEXT NOT NULL,
	generation INTEGER,
	rights TEXT NOT NULL,
	idempotency_key TEXT,
	retry_of TEXT,
	state TEXT NOT NULL,
	attempt INTEGER NOT NULL,
	takeovers INTEGER NOT NULL,
	created_at FLOAT NOT NULL,
	ended_at FLOAT,
	phases TEXT NOT NULL,
	result TEXT,
	error TEXT, holder TEXT,
	PRIMARY KEY (id),
	UNIQUE (principal, idempotency_key),
	UNIQUE (retry_of)
);
CREATE TABLE links (
	page_id TEXT NOT NULL,
	name TEXT NOT NULL,
	target_id TEXT,
	PRIMARY KEY (page_id, name),
	FOREIGN KEY(page_id) REFERENCES pages (id),
	FOREIGN KEY(target_id) REFERENCES pages (id)
);
CREATE TABLE listed_sources (
	line TEXT NOT NULL
);
CREATE TABLE memories (
	number INTEGER NOT NULL,
	id TEXT NOT NULL,
	source_id INTEGER,
	state TEXT NOT NULL,
	content TEXT NOT NULL,
	"key" TEXT NOT NULL,
	author TEXT NOT NULL,
	worded_by TEXT,
	visibility TEXT NOT NULL,
	project TEXT,
	project_key TEXT NOT NULL,
	tags TEXT NOT NULL,
	citations TEXT NOT NULL,
	support TEXT NOT NULL,
	replaces TEXT,
	successor TEXT,
	approver TEXT,
	ended_by TEXT,
	created_at FLOAT NOT NULL,
	committed_at FLOAT,
	ended_at FLOAT,
	expires_at FLOAT, judged_by TEXT, reason TEXT,
	PRIMARY KEY (number),
	UNIQUE (id),
	FOREIGN KEY(id) REFERENCES items (id),
	UNIQUE (source_id),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE memory_pairs (
	later TEXT NOT NULL,
	earlier TEXT NOT NULL,
	relation TEXT NOT NULL,
	PRIMARY KEY (later, earlier),
	FOREIGN KEY(later) REFERENCES memories (id),
	FOREIGN KEY(earlier) REFERENCES memories (id)
);
CREATE TABLE memory_terms (
	circle TEXT NOT NULL,
	term TEXT NOT NULL,
	number INTEGER NOT NULL,
	PRIMARY KEY (circle, term, number),
	FOREIGN KEY(number) REFERENCES memories (number)
)
 WITHOUT ROWID

;
CREATE TABLE name_key (
	secret TEXT NOT NULL,
	PRIMARY KEY (secret)
);
CREATE TABLE outbox (
	path TEXT NOT NULL,
	hash TEXT,
	content BLOB, from_afar BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (path)
);
CREATE TABLE page_names (
	name TEXT NOT NULL,
	page_id TEXT NOT NULL,
	is_alias BOOLEAN NOT NULL,
	PRIMARY KEY (name, page_id),
	FOREIGN KEY(page_id) REFERENCES pages (id)
);
CREATE TABLE pages (
	id TEXT NOT NULL,
	source_id INTEGER NOT NULL,
	namespace TEXT NOT NULL,
	title TEXT NOT NULL,
	path TEXT NOT NULL,
	subject TEXT NOT NULL,
	live BOOLEAN NOT NULL,
	guard TEXT NOT NULL,
	revision INTEGER NOT NULL,
	hash TEXT NOT NULL,
	confidence FLOAT NOT NULL,
	summary TEXT NOT NULL,
	linked TEXT NOT NULL,
	PRIMARY KEY (id),
	UNIQUE (source_id),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE passage_terms (
	rowid INTEGER NOT NULL,
	context TEXT NOT NULL,
	body TEXT NOT NULL,
	PRIMARY KEY (rowid)
);
CREATE TABLE passages (
	id INTEGER NOT NULL,
	source_id INTEGER NOT NULL,
	hash BLOB NOT NULL,
	start_line INTEGER NOT NULL,
	shape TEXT NOT NULL,
	text TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE postings (
	segment INTEGER NOT NULL,
	term TEXT NOT NULL,
	places BLOB NOT NULL,
	PRIMARY KEY (segment, term)
);
CREATE TABLE reads (
	id TEXT NOT NULL,
	source_id INTEGER NOT NULL,
	digest TEXT NOT NULL,
	operation TEXT NOT NULL,
	principal TEXT NOT NULL,
	created_at FLOAT NOT NULL,
	record TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE results (
	id TEXT NOT NULL,
	principal TEXT NOT NULL,
	kind TEXT NOT NULL,
	created_at FLOAT NOT NULL,
	conversation INTEGER,
	turn INTEGER,
	asked TEXT NOT NULL,
	body TEXT NOT NULL,
	PRIMARY KEY (id),
	FOREIGN KEY(conversation) REFERENCES sources (id)
);
CREATE TABLE revisions (
	page_id TEXT NOT NULL,
	number INTEGER NOT NULL,
	change TEXT NOT NULL,
	actor TEXT NOT NULL,
	created_at FLOAT NOT NULL,
	note TEXT,
	content TEXT NOT NULL,
	provenance TEXT NOT NULL,
	raw BLOB,
	PRIMARY KEY (page_id, number),
	FOREIGN KEY(page_id) REFERENCES pages (id)
);
CREATE TABLE roots (
	path TEXT NOT NULL,
	name TEXT NOT NULL,
	is_file BOOLEAN NOT NULL,
	namespace TEXT NOT NULL,
	doc_type TEXT NOT NULL,
	encoding TEXT,
	excludes TEXT NOT NULL,
	by_owner BOOLEAN NOT NULL, vault TEXT,
	PRIMARY KEY (path),
	UNIQUE (name)
);
CREATE TABLE segments (
	first_id INTEGER NOT NULL,
	last_id INTEGER NOT NULL,
	passages INTEGER NOT NULL,
	terms INTEGER NOT NULL,
	removed INTEGER NOT NULL,
	lengths BLOB NOT NULL,
	PRIMARY KEY (first_id)
);
CREATE TABLE shares (
	job TEXT NOT NULL,
	attempt INTEGER NOT NULL,
	step TEXT NOT NULL,
	subject TEXT NOT NULL,
	number INTEGER NOT NULL,
	holder TEXT,
	outcome TEXT,
	PRIMARY KEY (job, attempt, step, subject)
);
CREATE TABLE sightings (
	source_id INTEGER NOT NULL,
	finder TEXT NOT NULL,
	recipe TEXT NOT NULL,
	found TEXT NOT NULL,
	PRIMARY KEY (source_id, finder),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE sign_ins (
	hash TEXT NOT NULL,
	is_link BOOLEAN NOT NULL,
	principal TEXT NOT NULL,
	generation INTEGER NOT NULL,
	expires_at FLOAT NOT NULL,
	PRIMARY KEY (hash)
);
CREATE TABLE sketches (
	block INTEGER NOT NULL,
	model TEXT NOT NULL,
	generation INTEGER NOT NULL,
	ids BLOB NOT NULL,
	signs BLOB NOT NULL,
	PRIMARY KEY (block)
);
CREATE TABLE source_conflicts (
	id TEXT NOT NULL,
	first_source INTEGER NOT NULL,
	first_hash BLOB NOT NULL,
	first_start INTEGER NOT NULL,
	second_source INTEGER NOT NULL,
	second_hash BLOB NOT NULL,
	second_start INTEGER NOT NULL,
	judged_by TEXT NOT NULL,
	strength FLOAT NOT NULL,
	doubtful BOOLEAN NOT NULL,
	cleared BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (id, first_source, first_hash, second_source, second_hash)
);
CREATE TABLE source_names (
	name TEXT NOT NULL,
	source_id INTEGER NOT NULL,
	PRIMARY KEY (name, source_id),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE sources (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	kind TEXT NOT NULL,
	visibility TEXT NOT NULL,
	namespace TEXT NOT NULL,
	doc_type TEXT NOT NULL,
	state TEXT NOT NULL,
	digest TEXT NOT NULL,
	path TEXT,
	file_hash TEXT, attached_to INTEGER,
	PRIMARY KEY (id)
);
CREATE TABLE tags (
	source_id INTEGER NOT NULL,
	tag TEXT NOT NULL,
	PRIMARY KEY (source_id, tag),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE tokens (
	name_key TEXT NOT NULL,
	generation INTEGER NOT NULL,
	name TEXT NOT NULL,
	hash TEXT NOT NULL,
	person BOOLEAN NOT NULL,
	operator BOOLEAN NOT NULL,
	scopes TEXT NOT NULL,
	created_at FLOAT NOT NULL,
	expires_at FLOAT,
	revoked_at FLOAT,
	PRIMARY KEY (name_key, generation),
	UNIQUE (hash)
);
CREATE TABLE turns (
	id INTEGER NOT NULL,
	source_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	created_at FLOAT NOT NULL,
	question TEXT NOT NULL,
	answer TEXT NOT NULL,
	subject TEXT NOT NULL,
	topic TEXT NOT NULL,
	warm_at FLOAT NOT NULL,
	PRIMARY KEY (id),
	UNIQUE (source_id, number),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE unbound_citations (
	page_id TEXT NOT NULL,
	source TEXT NOT NULL,
	digest TEXT NOT NULL,
	tried TEXT,
	PRIMARY KEY (page_id, source, digest),
	FOREIGN KEY(page_id) REFERENCES pages (id)
);
CREATE TABLE upkeep (
	task TEXT NOT NULL,
	PRIMARY KEY (task)
);
CREATE TABLE uploads (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	job TEXT,
	namespace TEXT NOT NULL,
	doc_type TEXT NOT NULL,
	encoding TEXT,
	data BLOB NOT NULL, suffix TEXT, charset TEXT,
	PRIMARY KEY (id)
);
CREATE TABLE vault_files (
	path TEXT NOT NULL,
	hash TEXT NOT NULL,
	signature TEXT NOT NULL,
	PRIMARY KEY (path)
);
CREATE TABLE vectors (
	model TEXT NOT NULL,
	hash BLOB NOT NULL,
	vector BLOB NOT NULL,
	PRIMARY KEY (model, hash)
);
CREATE TABLE versions (
	source_id INTEGER NOT NULL,
	digest TEXT NOT NULL,
	created_at FLOAT NOT NULL,
	retired_at FLOAT,
	locators TEXT NOT NULL,
	text TEXT, reread_as TEXT, address TEXT, fetched_at FLOAT,
	PRIMARY KEY (source_id, digest),
	FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE INDEX ix_acts_job ON acts (job);
CREATE INDEX ix_acts_principal ON acts (principal);
CREATE INDEX ix_agent_tasks_deadline ON agent_tasks (deadline);
CREATE INDEX ix_agent_tasks_work ON agent_tasks (work);
CREATE INDEX ix_call_bodies_created_at ON call_bodies (created_at);
CREATE INDEX ix_call_sources_digest ON call_sources (digest);
CREATE INDEX ix_calls_input_digest ON calls (input_digest);
CREATE INDEX ix_calls_job ON calls (job);
CREATE INDEX ix_calls_state ON calls (state);
CREATE INDEX ix_case_sources_origin_id ON case_sources (origin_id);
CREATE INDEX ix_case_sources_path ON case_sources (path);
CREATE INDEX ix_case_sources_source_id ON case_sources (source_id);
CREATE INDEX ix_cases_created_at ON cases (created_at);
CREATE INDEX ix_cases_deadline ON cases (deadline);
CREATE INDEX ix_cases_principal ON cases (principal);
CREATE INDEX ix_citations_holder ON citations (holder);
CREATE INDEX ix_contradictions_other_id ON contradictions (other_id);
CREATE INDEX ix_contradictions_page_id ON contradictions (page_id);
CREATE INDEX ix_contradictions_state ON contradictions (state);
CREATE INDEX ix_exclusions_digest ON exclusions (digest);
CREATE INDEX ix_exclusions_path ON exclusions (path);
CREATE INDEX ix_exclusions_source_id ON exclusions (source_id);
CREATE INDEX ix_files_name ON files (name);
CREATE INDEX ix_files_source_id ON files (source_id);
CREATE INDEX ix_inquiries_principal ON inquiries (principal);
CREATE INDEX ix_items_state ON items (state);
CREATE INDEX ix_items_subject ON items (subject);
CREATE INDEX ix_jobs_created_at ON jobs (created_at);
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE INDEX ix_links_name ON links (name);
CREATE INDEX ix_links_target_id ON links (target_id);
CREATE INDEX ix_memories_expiry ON memories (expires_at) WHERE state IN ('proposed', 'committed');
CREATE INDEX ix_memories_key ON memories ("key");
CREATE UNIQUE INDEX ix_memories_once ON memories (key, coalesce(replaces, '')) WHERE state IN ('proposed', 'committed');
CREATE INDEX ix_memories_project ON memories (project_key, number, source_id);
CREATE INDEX ix_memories_proposed ON memories (author) WHERE state = 'proposed';
CREATE INDEX ix_memories_successor ON memories (successor);
CREATE INDEX ix_memory_pairs_earlier ON memory_pairs (earlier);
CREATE INDEX ix_memory_terms_number ON memory_terms (number);
CREATE INDEX ix_page_names_page_id ON page_names (page_id);
CREATE INDEX ix_pages_path ON pages (path);
CREATE INDEX ix_pages_subject ON pages (subject);
CREATE INDEX ix_passages_source ON passages (source_id, hash);
CREATE INDEX ix_reads_created_at ON reads (created_at);
CREATE INDEX ix_reads_version ON reads (source_id, digest);
CREATE INDEX ix_results_created_at ON results (created_at);
CREATE INDEX ix_results_principal ON results (principal);
CREATE INDEX ix_sketches_model ON sketches (model, block, generation);
CREATE INDEX ix_sources_bytes ON sources (file_hash, state);
CREATE INDEX ix_sources_hidden ON sources (id) WHERE visibility != 'shared' OR state = 'archived';
CREATE INDEX ix_sources_name ON sources (name);
CREATE INDEX ix_sources_namespace ON sources (namespace);
CREATE INDEX ix_sources_path ON sources (path);
CREATE INDEX ix_tags_tag ON tags (tag);
CREATE INDEX ix_uploads_job ON uploads (job);
CREATE INDEX ix_uploads_name ON uploads (name);
CREATE INDEX ix_versions_digest ON versions (digest);
CREATE INDEX ix_versions_retired_at ON versions (retired_at);
INSERT INTO "alembic_version" VALUES('0011');
INSERT INTO "index_state" VALUES(1,0,0);
