// The former names of arguments.h and argument_text.h, until their users have moved.
#ifndef PL_PLAN_CLAUSE_H
#define PL_PLAN_CLAUSE_H

#include "plan/argument_text.h"

#define pl_clause pl_role
#define pl_options pl_arguments
#define PL_CLAUSE_COUNT PL_EXPR_ROLE_COUNT
#define pl_op_clause pl_op_expr
#define pl_op_clause_text pl_op_argument_text
#define pl_op_options pl_arguments_of
#define pl_op_arguments pl_op_printed_arguments

#endif
