/* Point-to-point messages. Each has two events that matter: its send is posted, and its receive completes.
 * A tangent is mailed at the first and collected at the second, and an adjoint the other way round.
 */
#include "messages.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_MESSAGE = 64 /* bytes */ };

/* A receive that the program has not yet seen complete. They are listed in the order of posting. */
typedef struct Pending {
    struct Pending *next;
    MPI_Request request;
    Step step; /* has the source and tag that were asked for, until it `is_known` */
    bool is_known;
    const MPI_Status *status; /* set by the call that completes it */
} Pending;

static Pending *pending;
static uint32_t last_id;

static void remove_pending(Pending **link)
{
    Pending *receive = *link;
    *link = receive->next;
    adjoin_mpi_free_step(&receive->step);
    free(receive);
}

void adjoin_mpi_check_arrivals(void)
{
    for (; pending; remove_pending(&pending))
        if (adjoin_mpi_may_hold_reals(&pending->step.parts[RECEIVED]) || adjoin_mpi_progress())
            adjoin_fail("a receive from MPI_Irecv is still pending at the end of the head, so its derivative "
                        "would be lost; wait for it in the head");
}

void adjoin_mpi_plan_pair(const Call *call)
{
    Step *plan = call->plan;
    const Side *sides[] = {&call->sent, &call->received};
    for (int side = SENT; side <= RECEIVED; side++)
        if (sides[side]->peer != MPI_PROC_NULL)
            adjoin_mpi_lay_out(&plan->parts[side], sides[side]->type, 0, sides[side]->count,
                               plan->head.numbers[side]);
    if (call->action == ACTION_RECEIVE && call->variant & IS_IMMEDIATE && plan->parts[RECEIVED].size)
        plan->head.id = ++last_id ? last_id : ++last_id;
}

/* ---- Receiving ---- */

static int post_receive(const Call *call, MPI_Request *request)
{
    const Side *side = &call->received;
    if (!is_followed(call))
        return MPI_Irecv(side->buffer, side->count, side->type, side->peer, side->tag, call->comm, request);
    int code = adjoin_mpi_post_safely(side, call->comm, request);
    const Layout *layout = &call->plan->parts[RECEIVED];
    if (!layout->size)
        return code;
    Pending **end = &pending;
    while (*end)
        end = &(*end)->next;
    *end = adjoin_mpi_zeros(1, sizeof **end);
    (*end)->request = *request;
    Step *step = &(*end)->step;
    step->head = call->plan->head;
    step->head.kind = STEP_ARRIVAL;
    step->head.peer = side->peer;
    step->head.tag = side->tag;
    step->head.buffer = side->buffer;
    step->head.shadow = call->shadows[RECEIVED];
    memcpy(adjoin_mpi_resize(&step->parts[RECEIVED], layout->size), layout->data, layout->size);
    return code;
}

/* Messages are counted in the order of matching. An earlier receive that could have taken this one has been
 * matched already, so it is sure to complete. */
static void identify(Pending *receive, const MPI_Status *status)
{
    Step *step = &receive->step;
    int is_cancelled = 0;
    MPI_Count bytes = 0;
    MPI_Test_cancelled(status, &is_cancelled);
    if (!is_cancelled)
        MPI_Get_elements_x(status, MPI_BYTE, &bytes);
    adjoin_mpi_truncate(&step->parts[RECEIVED], (size_t)bytes);
    receive->is_known = true;
    step->head.has_derivative = adjoin_mpi_may_hold_reals(&step->parts[RECEIVED]);
    if (!step->head.has_derivative)
        return;
    for (Pending *earlier = pending; earlier != receive; earlier = earlier->next) {
        if (earlier->is_known || earlier->step.head.comm != step->head.comm ||
            !is_match(earlier->step.head.peer, earlier->step.head.tag, status))
            continue;
        MPI_Status other;
        for (int is_complete = 0; !is_complete; adjoin_mpi_progress())
            MPI_Request_get_status(earlier->request, &is_complete, &other);
        identify(earlier, &other);
    }
    step->head.peer = status->MPI_SOURCE;
    step->head.tag = status->MPI_TAG;
    step->head.sequence = adjoin_mpi_next_sequence(step, RECEIVED);
}

static void note_completion(MPI_Request request, const MPI_Status *status)
{
    for (Pending *receive = pending; receive; receive = receive->next)
        if (receive->request == request)
            receive->status = status;
}

static void finish_receives(Call *call)
{
    for (Pending **link = &pending; *link;) {
        Pending *receive = *link;
        if (!receive->status) {
            link = &receive->next;
            continue;
        }
        if (!receive->is_known)
            identify(receive, receive->status);
        if (call->how & HOW_FORWARD)
            adjoin_mpi_record(call, &receive->step);
        else if (receive->step.head.has_derivative)
            adjoin_mpi_collect(&receive->step, MOVE_PUT, call->rows, receive->step.head.shadow);
        remove_pending(link);
    }
}

/* ---- Sending ---- */

static void note_send(Call *call)
{
    Step step = {.head = call->plan->head, .parts[SENT] = call->plan->parts[SENT]};
    step.head.kind = STEP_SEND;
    step.head.peer = call->sent.peer;
    step.head.tag = call->sent.tag;
    step.head.has_derivative = adjoin_mpi_may_hold_reals(&step.parts[SENT]);
    if (step.head.has_derivative)
        step.head.sequence = adjoin_mpi_next_sequence(&step, SENT);
    if (call->how & HOW_FORWARD)
        adjoin_mpi_record(call, &step);
    else if (step.head.has_derivative)
        adjoin_mpi_mail(&step, MOVE_GET, call->rows, call->shadows[SENT]);
}

static int send_copy(const Call *call, MPI_Request *request)
{
    const Side *side = &call->sent;
    int room = 0, length = 0;
    MPI_Pack_size(side->count, side->type, call->comm, &room);
    void *copy = adjoin_resize(NULL, (size_t)room + 1);
    MPI_Pack(side->buffer, side->count, side->type, copy, room, &length, call->comm);
    MPI_Isend(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, call->comm, request);
    return adjoin_mpi_dispatch(copy, length, MPI_PACKED, side->peer, side->tag, call->comm);
}

static int post_send(Call *call, MPI_Request *request)
{
    const Side *side = &call->sent;
    if (is_followed(call)) {
        note_send(call);
        /* Generated code may pass a scalar as a copy, which does not last until the wait. */
        size_t bytes = adjoin_mpi_bytes(&call->plan->parts[SENT]);
        if (call->variant & IS_ALIKE || (call->variant == IS_IMMEDIATE && bytes && bytes <= SMALL_MESSAGE))
            return send_copy(call, request);
    }
    return (call->variant & IS_SYNCHRONOUS ? MPI_Issend
            : call->variant & IS_BUFFERED  ? MPI_Ibsend
                                           : MPI_Isend)(side->buffer, side->count, side->type, side->peer,
                                                       side->tag, call->comm, request);
}

/* ---- Waiting ---- */

typedef struct {
    Action action;
    int count;
    MPI_Request *requests, *before;
    MPI_Status *statuses;
    int *indices; /* of the request that each status is for */
    int done;     /* how many those are; MPI_UNDEFINED if none was active */
    int flag;
} Wait;

static int attempt(Wait *wait, bool blocks)
{
    int code = MPI_SUCCESS;
    wait->flag = true;
    if (wait->action == ACTION_WAIT_SOME) {
        code = (blocks ? MPI_Waitsome : MPI_Testsome)(wait->count, wait->requests, &wait->done, wait->indices,
                                                      wait->statuses);
        wait->flag = wait->done != 0;
    } else if (wait->action == ACTION_WAIT_ANY) {
        code = blocks ? MPI_Waitany(wait->count, wait->requests, wait->indices, wait->statuses)
                      : MPI_Testany(wait->count, wait->requests, wait->indices, &wait->flag, wait->statuses);
        wait->done = wait->flag != 0;
    } else {
        code = blocks ? MPI_Waitall(wait->count, wait->requests, wait->statuses)
                      : MPI_Testall(wait->count, wait->requests, &wait->flag, wait->statuses);
        wait->done = wait->flag ? wait->count : 0;
        for (int i = 0; i < wait->done; i++)
            wait->indices[i] = i;
    }
    return code;
}

static int await(Call *call, Wait *wait, bool only_tests)
{
    memcpy(wait->before, wait->requests, (size_t)wait->count * sizeof(MPI_Request));
    int code = MPI_SUCCESS;
    do
        code = attempt(wait, !(is_followed(call) && adjoin_mpi_progress()) && !only_tests);
    while (code == MPI_SUCCESS && !wait->flag && !only_tests);
    if (code != MPI_SUCCESS || !is_followed(call))
        return code;
    for (int i = 0; i < wait->done; i++)
        if (wait->indices[i] != MPI_UNDEFINED)
            note_completion(wait->before[wait->indices[i]], &wait->statuses[i]);
    finish_receives(call);
    return code;
}

static void set_number(const Call *call, ArgumentKind kind, int index, int value)
{
    if (call->outputs[kind])
        ((int *)call->outputs[kind])[index] = value;
}

static void deliver(const Call *call, const Wait *wait)
{
    for (int i = 0; i < wait->count; i++)
        if (wait->requests[i] != wait->before[i])
            adjoin_mpi_set_request(call, i, wait->requests[i]);
    for (int i = 0; i < wait->done; i++) {
        adjoin_mpi_set_status(call, i, &wait->statuses[i]);
        set_number(call, ARGUMENT_INDICES, i, wait->indices[i] + call->is_fortran);
    }
    int index = wait->done > 0 ? wait->indices[0] : MPI_UNDEFINED;
    set_number(call, ARGUMENT_FLAG, 0, wait->flag != 0);
    set_number(call, ARGUMENT_NUMBER, 0,
               wait->action == ACTION_WAIT_SOME ? wait->done
                                                : index + (index != MPI_UNDEFINED && call->is_fortran));
}

static int run_wait(Call *call)
{
    size_t room = call->requests > 0 ? (size_t)call->requests : 1;
    MPI_Status *statuses = adjoin_mpi_zeros(room, sizeof(MPI_Status) + 2 * sizeof(MPI_Request) + sizeof(int));
    MPI_Request *requests = (void *)(statuses + room);
    Wait wait = {.action = call->action,
                 .count = call->requests,
                 .requests = requests,
                 .before = requests + room,
                 .statuses = statuses,
                 .indices = (void *)(requests + 2 * room)};
    for (int i = 0; i < wait.count; i++)
        requests[i] = adjoin_mpi_request(call, i);
    int code = await(call, &wait, call->variant & IS_IMMEDIATE);
    deliver(call, &wait);
    free(statuses);
    return code;
}

/* ---- Whole calls ---- */

static int run_probe(const Call *call)
{
    const Side *side = &call->received;
    MPI_Status status;
    int is_there = 0, code = MPI_SUCCESS;
    do
        if (is_followed(call))
            is_there = adjoin_mpi_probe_safely(side, call->comm, &status);
        else
            code = MPI_Iprobe(side->peer, side->tag, call->comm, &is_there, &status);
    while (!is_there && code == MPI_SUCCESS && !(call->variant & IS_IMMEDIATE));
    if (is_there)
        adjoin_mpi_set_status(call, 0, &status);
    set_number(call, ARGUMENT_FLAG, 0, is_there != 0);
    return code;
}

static int run_transfer(Call *call)
{
    MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL}, before[2];
    MPI_Status statuses[2] = {0};
    const Side *sent = &call->sent, *received = &call->received;
    int code = MPI_SUCCESS, indices[2];
    if (call->variant & IS_ALIKE && !is_followed(call)) {
        code = MPI_Sendrecv_replace(sent->buffer, sent->count, sent->type, sent->peer, sent->tag,
                                    received->peer, received->tag, call->comm, &statuses[RECEIVED]);
    } else {
        if (call->action != ACTION_RECEIVE)
            code = post_send(call, &requests[SENT]);
        if (call->action != ACTION_SEND && code == MPI_SUCCESS)
            code = post_receive(call, &requests[RECEIVED]);
        if (call->variant & IS_IMMEDIATE)
            adjoin_mpi_set_request(call, 0, requests[call->action == ACTION_RECEIVE]);
        else if (code == MPI_SUCCESS)
            code = await(call, &(Wait){ACTION_WAIT_ALL, 2, requests, before, statuses, indices, 0, 0}, false);
    }
    adjoin_mpi_set_status(call, 0, &statuses[RECEIVED]);
    return code;
}

int adjoin_mpi_run_pair(Call *call)
{
    return call->action == ACTION_PROBE  ? run_probe(call)
           : call->action > ACTION_PROBE ? run_wait(call)
                                         : run_transfer(call);
}
